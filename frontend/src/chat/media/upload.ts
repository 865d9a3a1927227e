import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { request } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import type { Attachment } from "./attachment";
import { blossomAuthorization } from "./download";
import { withoutMetadata } from "./picture";

interface Descriptor extends Pick<Attachment, "url" | "dim" | "blurhash" | "thumb"> {
  type: string;
  size: number;
  duration?: number;
}

/** Uploads a file; a picture goes without its metadata. */
export async function upload(me: Identity, file: File): Promise<Attachment> {
  if (file.size === 0) throw new Error("The file is empty.");
  const body = await withoutMetadata(file);
  const x = await hashOf(body);
  const headers = { ...(await blossomAuthorization(me, "upload", x)), "X-SHA-256": x };
  const response = await request("/upload", { method: "PUT", headers, body });
  const { url, type, size, dim, blurhash, thumb, duration }: Descriptor = await response.json();
  // The relay takes 255 bytes of name. A picture's is left out, as it often tells when it was taken.
  const name = [...file.name.replace(/[\p{Cc}/\\]/gu, "_")].slice(-63).join("");
  const filename = type.startsWith("image/") ? undefined : name;
  return {
    url,
    m: type,
    x,
    size: `${size}`,
    dim,
    blurhash,
    thumb,
    duration: duration?.toString(),
    filename,
  };
}

async function hashOf(file: Blob): Promise<string> {
  const hash = sha256.create();
  const step = 1 << 20;
  for (let start = 0; start < file.size; start += step) {
    hash.update(new Uint8Array(await file.slice(start, start + step).arrayBuffer()));
  }
  return bytesToHex(hash.digest());
}
