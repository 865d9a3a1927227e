/** What a notification says. The relay pushes this, and an open page makes the same. */
export interface Note {
  message: string;
  channel: string;
  thread?: string;
  title: string;
  /** The start of the message's Markdown. */
  text: string;
}

/** Shows a note. One for the same message, by push or from another tab, takes its place quietly. */
export function show(worker: ServiceWorkerRegistration, note: Note, silent = false): Promise<void> {
  return worker.showNotification(note.title, {
    body: preview(note.text),
    tag: note.message,
    icon: "/chat/icon.png",
    data: note,
    silent,
  });
}

// The text may be cut anywhere, so a spoiler that does not end hides all the rest.
function preview(markdown: string): string {
  return markdown
    .slice(0, 1000)
    .replace(/\|\|.*?(\|\||$)/gs, "(spoiler)")
    .replace(/!?\[([^\]]*)\]\([^)]*(\)|$)/g, "$1")
    .replace(/\*\*|~~|`/g, "")
    .trim();
}
