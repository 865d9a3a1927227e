type Bytes = Uint8Array<ArrayBuffer>;

// The largest canvas of iOS, and within the relay's limit.
const maxPixels = 16_000_000;

/** A picture with nothing but its pixels, the right way up. It fails if the browser cannot read it. */
export async function redrawn(file: File, format: "jpeg" | "png"): Promise<Blob> {
  const encoded = await redraw(file, format);
  // Browsers write metadata of their own, such as a colour profile, when they encode a canvas.
  return new Blob(format === "jpeg" ? jpegSegments(encoded) : pngChunks(encoded));
}

/** A GIF with nothing but its frames. */
export async function withoutComments(gif: File): Promise<Blob> {
  return new Blob(gifBlocks(await bytesOf(gif)));
}

/** An animated PNG with nothing but its frames. */
export async function withoutText(png: File): Promise<Blob> {
  return new Blob(pngChunks(await bytesOf(png)));
}

async function bytesOf(blob: Blob): Promise<Bytes> {
  return new Uint8Array(await blob.arrayBuffer());
}

// Decoding applies the picture's orientation and colour profile to its pixels.
async function redraw(file: File, format: "jpeg" | "png"): Promise<Bytes> {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, Math.sqrt(maxPixels / (picture.width * picture.height)));
  const canvas = document.createElement("canvas");
  canvas.width = picture.width * scale;
  canvas.height = picture.height * scale;
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  const encoded = await new Promise<Blob | null>((resolve) =>
    canvas.toBlob(resolve, `image/${format}`, 0.9),
  );
  if (!encoded) throw new Error("The picture is too large for this browser.");
  return bytesOf(encoded);
}

// All but the application (E0 to EF) and comment (FE) segments, which come before the scan (DA).
function jpegSegments(jpeg: Bytes): Bytes[] {
  const view = new DataView(jpeg.buffer);
  const kept = [jpeg.subarray(0, 2)];
  let at = 2;
  while (view.getUint8(at + 1) !== 0xda) {
    const end = at + 2 + view.getUint16(at + 2);
    if (view.getUint8(at + 1) < 0xe0) kept.push(jpeg.subarray(at, end));
    at = end;
  }
  return [...kept, jpeg.subarray(at)];
}

function pngChunks(png: Bytes): Bytes[] {
  const view = new DataView(png.buffer);
  const kept = [png.subarray(0, 8)];
  for (let at = 8; at < png.length; at += 12 + view.getUint32(at)) {
    const name = String.fromCharCode(...png.subarray(at + 4, at + 8));
    if (["IHDR", "PLTE", "tRNS", "acTL", "fcTL", "IDAT", "fdAT", "IEND"].includes(name)) {
      kept.push(png.subarray(at, at + 12 + view.getUint32(at)));
    }
  }
  return kept;
}

// The header, the frames (2C), their timing (21 F9), the loop count and the trailer (3B).
function gifBlocks(gif: Bytes): Bytes[] {
  const byte = (at: number): number => {
    if (at >= gif.length) throw new Error("The picture is damaged.");
    return gif[at] ?? 0;
  };
  const paletteSize = (flags: number): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteSize(byte(10));
  const kept = [gif.subarray(0, at)];
  while (byte(at) !== 0x3b) {
    const frame = byte(at) === 0x2c;
    let end = frame ? at + 11 + paletteSize(byte(at + 9)) : at + 2;
    while (byte(end) > 0) end += 1 + byte(end);
    const loop = String.fromCharCode(...gif.subarray(at + 3, at + 14)) === "NETSCAPE2.0";
    if (frame || byte(at + 1) === 0xf9 || loop) kept.push(gif.subarray(at, end + 1));
    at = end + 1;
  }
  return [...kept, gif.subarray(at, at + 1)];
}
