let firstClicked: Element | null = null;

/**
 * Drops the second click of a double click if it lands on another control than the first did:
 * one that slid or opened under the pointer meanwhile, and that nobody has read.
 */
export function dropStrayClick(event: MouseEvent): void {
  if (!(event.target instanceof Element)) return;
  const control = event.target.closest("button, a");

  if (event.detail <= 1) {
    firstClicked = control;
  } else if (control && control !== firstClicked) {
    event.preventDefault();
    event.stopPropagation();
  }
}
