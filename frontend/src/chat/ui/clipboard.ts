/** Puts a text on the clipboard, and tells whether that worked. Plain HTTP has no clipboard API. */
export function copyText(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };

  // Safari only copies while something is selected.
  getSelection()?.selectAllChildren(document.body);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  return copied;
}
