// The boxes in which a camera notes things, and those that can hold them.
const notes = ["udta", "meta", "uuid"];
const containers = ["moov", "trak"];

/**
 * An MP4, MOV or M4A whose notes have become padding. No byte moves, so nothing is encoded again
 * and the file never has to be in memory.
 */
export async function withoutNotes(movie: Blob): Promise<Blob> {
  const parts: BlobPart[] = [];
  let keptTo = 0;
  for await (const { start, size } of findNotes(movie, 0, movie.size)) {
    parts.push(movie.slice(keptTo, start), padding(size));
    keptTo = start + size;
  }
  return new Blob([...parts, movie.slice(keptTo)]);
}

interface Box {
  name: string;
  start: number;
  size: number;
  headerSize: number;
}

async function* findNotes(movie: Blob, from: number, end: number): AsyncGenerator<Box> {
  for (let at = from; at + 8 <= end; ) {
    const box = await boxAt(movie, at, end);
    if (box.size < box.headerSize || at + box.size > end) return;

    if (notes.includes(box.name)) yield box;
    if (containers.includes(box.name)) yield* findNotes(movie, at + box.headerSize, at + box.size);
    at += box.size;
  }
}

async function boxAt(movie: Blob, start: number, end: number): Promise<Box> {
  const header = await movie.slice(start, start + 16).arrayBuffer();
  const view = new DataView(header);
  const name = new TextDecoder().decode(header.slice(4, 8));

  // A size of 1 says that the real one follows, and 0 that the box runs to the end.
  const size = view.getUint32(0);
  if (size === 1 && header.byteLength === 16) {
    return { name, start, size: Number(view.getBigUint64(8)), headerSize: 16 };
  }
  return { name, start, size: size || end - start, headerSize: 8 };
}

function padding(size: number): Uint8Array<ArrayBuffer> {
  const box = new Uint8Array(size);
  new DataView(box.buffer).setUint32(0, size);
  box.set(new TextEncoder().encode("free"), 4);
  return box;
}
