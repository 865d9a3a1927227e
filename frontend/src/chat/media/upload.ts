import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { pause } from "../nostr/clock";
import { fieldsOf, text } from "../nostr/events";
import type { Identity } from "../nostr/identity";
import { Refusal, Unreachable } from "../nostr/refusal";
import { type Attachment, isPicture } from "./attachment";
import { blossomAuthorization } from "./download";

interface Descriptor extends Pick<Attachment, "url" | "dim" | "blurhash" | "thumb"> {
  type: string;
  size: number;
  duration?: number;
}

interface Options {
  signal?: AbortSignal;
  /** Hears how much has been sent, from 0 to 1. */
  onProgress?(sent: number): void;
  /** The sender has agreed to send a location that cannot be removed. */
  keepLocation?: boolean;
}

/** A file was not uploaded, because only its sender can decide to give away a location. */
export class MayTellLocation extends Error {
  constructor() {
    super("It may tell where it was made, and that can’t be removed here.");
  }
}

/** Uploads a file, without the place where it was made. */
export async function upload(me: Identity, file: File, options: Options = {}): Promise<Attachment> {
  checkSize(file);

  const { withoutLocation } = await import("./location").catch(() => {
    throw new Unreachable();
  });
  const cleaned = await withoutLocation(file).catch(() => {
    throw new Error("It can’t be read. If it is a folder, zip it first.");
  });
  if (!cleaned && !options.keepLocation) throw new MayTellLocation();

  const body = cleaned ?? file;
  const x = await hashOf(body, options.signal);
  const { url, type, size, dim, blurhash, thumb, duration } = await store(me, body, x, options);

  // The relay takes 255 bytes of name. A picture's is left out, as it often tells when it was taken.
  const name = [...file.name.replace(/[\p{Cc}/\\]/gu, "_")].slice(-63).join("");
  const filename = isPicture(type) ? undefined : name;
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

// The relay has these limits too, but a browser hides a refusal that comes while it still sends.
function checkSize({ size, type }: File): void {
  const megabytes = type.startsWith("video/") ? 500 : 100;
  if (size > megabytes << 20) throw new Error(`It is over ${megabytes} MB.`);
  if (size === 0) throw new Error("The file is empty.");
}

async function hashOf(file: Blob, signal?: AbortSignal): Promise<string> {
  const hash = sha256.create();
  const step = 1 << 20;
  for (let start = 0; start < file.size && !signal?.aborted; start += step) {
    hash.update(new Uint8Array(await file.slice(start, start + step).arrayBuffer()));
  }
  return bytesToHex(hash.digest());
}

async function store(me: Identity, body: Blob, x: string, options: Options): Promise<Descriptor> {
  const tags = options.keepLocation ? [["location", "keep"]] : [];
  const headers = new Headers(await blossomAuthorization(me, "upload", x, tags));
  headers.set("X-SHA-256", x);

  const { status, responseText } = await put(headers, body, options);
  if (status === 200) return JSON.parse(responseText);
  if (status === 422) throw new MayTellLocation();
  const diskIsFull = status === 507;
  if (status === 0 || (status >= 500 && !diskIsFull)) throw new Unreachable();
  if (status !== 429) {
    throw new Refusal(text(fieldsOf(responseText).error) || `the relay answered ${status}`);
  }

  await pause(3000);
  return store(me, body, x, options);
}

// Unlike fetch, XMLHttpRequest tells how much it has sent.
function put(headers: Headers, body: Blob, options: Options): Promise<XMLHttpRequest> {
  const { signal, onProgress } = options;
  if (signal?.aborted) throw new Error("The upload was cancelled.");

  const request = new XMLHttpRequest();
  request.open("PUT", "/upload");
  for (const [name, value] of headers) request.setRequestHeader(name, value);
  request.upload.onprogress = ({ loaded }) => onProgress?.(loaded / body.size);
  signal?.addEventListener("abort", () => request.abort());

  return new Promise((resolve) => {
    request.onloadend = () => resolve(request);
    request.send(body);
  });
}
