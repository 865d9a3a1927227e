import type { Template } from "../nostr/events";

/** An uploaded file, as the fields of its NIP-92 `imeta` tag. */
export interface Attachment {
  url: string;
  /** The MIME type. */
  m?: string;
  /** The SHA-256 of the bytes. */
  x?: string;
  size?: string;
  /** `WIDTHxHEIGHT`. */
  dim?: string;
  blurhash?: string;
  thumb?: string;
  duration?: string;
  filename?: string;
}

/** The files that a message or an edit carries. */
export function attachmentsOf(event: Template): Attachment[] {
  return event.tags
    .filter(([name]) => name === "imeta")
    .map(([, ...fields]) => ({
      url: "",
      ...Object.fromEntries(fields.map((field) => field.split(/ (.*)/s))),
    }));
}

/** The tag that describes a file. */
export function imetaTag(attachment: Attachment): string[] {
  const fields = Object.entries(attachment).filter(([, value]) => value);
  return ["imeta", ...fields.map((field) => field.join(" "))];
}

/** Whether every client can show a file of that type as a picture. */
export function isPicture(type = ""): boolean {
  return /^image\/(jpeg|png|gif|webp)$/.test(type);
}

/** The line of Markdown by which Buzz's apps show a file. */
export function attachmentLine({ url, m = "", filename = "file" }: Attachment): string {
  if (isPicture(m)) return `![image](${url})`;
  if (m === "video/mp4") return `![video](${url})`;
  return `[${filename.replace(/[[\]\\]/g, "\\$&")}](${url})`;
}

/** A message's text without the lines that show its files. */
export function withoutAttachments(content: string, attachments: Attachment[]): string {
  const showsFile = (line: string): boolean =>
    /^!?\[/.test(line) && attachments.some(({ url }) => line.endsWith(`](${url})`));
  const lines = content.split("\n").filter((line) => !showsFile(line));
  return lines.join("\n").trimEnd();
}

/**
 * The path of an uploaded file, whichever of the relay's past or present addresses the URL names.
 * Blossom's form, with the hash at the root, counts at this page's address. Undefined for any other URL.
 */
export function mediaPath(url = ""): string | undefined {
  const [, origin, hash] = /^(https?:\/\/[^/]+)\/([0-9a-f]{64})(?:\.\w+)?$/.exec(url) ?? [];
  if (hash && origin === location.origin) return `/media/${hash}`;
  return /^(?:https?:\/\/[^/]+)?(\/media\/[0-9a-f]{64}(?:\.\w+){0,2})$/.exec(url)?.[1];
}

/** The same file, named under the address at which this page reaches the relay. */
export function atThisOrigin(file: Attachment): Attachment {
  if (!mediaPath(file.url)) return file;
  const here = (url?: string): string | undefined => url && location.origin + mediaPath(url);
  return { ...file, url: here(file.url) ?? "", thumb: here(file.thumb) };
}
