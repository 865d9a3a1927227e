const gpsTag = 0x8825;
const entrySize = 12;
// The bytes of one value, by the number of its type.
const typeSizes = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];

// XMP gives a coordinate as an attribute or as an element.
const xmpCoordinate = /((?:Latitude|Longitude|Altitude)(?:=["']|>))[-+\d.,/NSEW]+/g;

/**
 * A picture with its coordinates blanked, for when it cannot be redrawn. No byte moves, so this
 * works in any format that holds Exif or XMP: HEIC, TIFF, most raw photos.
 */
export async function withoutCoordinates(picture: Blob): Promise<Blob> {
  const bytes = new Uint8Array(await picture.arrayBuffer());
  const text = new TextDecoder("latin1").decode(bytes);

  for (const { index, 0: start } of text.matchAll(/II\*\0|MM\0\*/g)) {
    try {
      blankGps(bytes.subarray(index), start.startsWith("II"));
    } catch (error) {
      // Pixels can look like the start of Exif, and then point past the end.
      if (!(error instanceof RangeError)) throw error;
    }
  }

  for (const { index, 0: whole, 1: lead = "" } of text.matchAll(xmpCoordinate)) {
    bytes.fill(0x20, index + lead.length, index + whole.length);
  }
  return new Blob([bytes]);
}

function blankGps(exif: Uint8Array, littleEndian: boolean): void {
  const view = new DataView(exif.buffer, exif.byteOffset);
  const short = (at: number): number => view.getUint16(at, littleEndian);
  const long = (at: number): number => view.getUint32(at, littleEndian);
  const entries = (directory: number): number[] =>
    Array.from({ length: short(directory) }, (_, n) => directory + 2 + n * entrySize);

  const isPointer = (entry: number): boolean => short(entry) === gpsTag && long(entry + 4) === 1;
  const pointer = entries(long(4)).find(isPointer);
  if (pointer === undefined) return;

  const gps = long(pointer + 8);
  for (const entry of entries(gps)) {
    const size = (typeSizes[short(entry + 2)] ?? 0) * long(entry + 4);
    // A value of up to four bytes is in the entry itself.
    if (size > 4) exif.fill(0, long(entry + 8), long(entry + 8) + size);
    exif.fill(0, entry, entry + entrySize);
  }
  view.setUint16(gps, 0);
}
