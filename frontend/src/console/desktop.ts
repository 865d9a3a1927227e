/** What differs between the desktop window and a browser tab. */

declare global {
  interface Window {
    /** Wails' runtime, present only in the desktop window. */
    runtime?: {
      ClipboardSetText(text: string): Promise<boolean>;
      BrowserOpenURL(url: string): void;
      WindowMinimise(): void;
      EventsEmit(name: string): void;
      /** Returns what stops the listening. */
      EventsOn(name: "ask-quit", listener: (closing: boolean) => void): () => void;
    };
  }
}

/** Puts text on the clipboard. */
export async function copyText(text: string): Promise<void> {
  await (window.runtime?.ClipboardSetText(text) ?? navigator.clipboard.writeText(text));
}

/** Sends a clicked link to the user's browser: the window has no way back from another page. */
export function openLinksOutside(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.download || link.getAttribute("href")?.startsWith("#")) return;
  event.preventDefault();
  if (["http:", "https:", "mailto:", "buzz:"].includes(link.protocol)) openOutside(link.href);
}

/** Opens an address in the user's browser, or in a new tab of it. */
export function openOutside(url: string): void {
  if (window.runtime) window.runtime.BrowserOpenURL(url);
  else window.open(url, "_blank", "noreferrer");
}
