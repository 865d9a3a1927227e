/** Whether a URL can only mean this computer. */
export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Has the browser save what is at an address under that name. */
export function saveAs(address: string, filename: string): void {
  Object.assign(document.createElement("a"), { href: address, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** Calls back when the address's fragment changes, until the returned function is called. */
export function watchHash(watcher: () => void): () => void {
  addEventListener("hashchange", watcher);
  return () => removeEventListener("hashchange", watcher);
}

/** Makes a form's `onSubmit`, which keeps the browser from loading another page. */
export function submitTo(task: () => unknown): (event: { preventDefault(): void }) => void {
  return (event) => {
    event.preventDefault();
    task();
  };
}
