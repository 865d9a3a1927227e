import { withoutCoordinates } from "./exif";
import { withoutNotes } from "./movie";
import { redrawn, withoutComments, withoutText } from "./picture";

// Formats in which cameras note a place, and from which nothing here can take it.
const beyondCleaning = /\.(avi|wmv|flv|mts|m2ts|mpe?g|psd|jxl|jp2|cr3|raf|orf|rw2)$/i;

/** A file without the place where it was made, or undefined if that cannot be removed. */
export async function withoutLocation(file: File): Promise<Blob | undefined> {
  if (beyondCleaning.test(file.name)) return undefined;

  // The browser's word for the type comes from the name, and for HEIC is often empty.
  const head = new TextDecoder("latin1").decode(await file.slice(0, 128).arrayBuffer());
  const blanked = (): Promise<Blob> => withoutCoordinates(file);

  // Redrawing an animation would keep only its first frame.
  if (/^GIF8[79]a/.test(head)) return withoutComments(file).catch(blanked);
  if (/^.PNG\r\n.*acTL/s.test(head)) return withoutText(file).catch(blanked);
  if (/^(RIFF.{4}WEBP.*ANIM|.{4}ftypavis)/s.test(head)) return blanked();

  if (/^(\xff\xd8\xff|.{4}ftyp(hei|hev|mif1|msf1|avif))/s.test(head)) {
    return redrawn(file, "jpeg").catch(blanked);
  }
  if (/^(.PNG\r\n|RIFF.{4}WEBP)/s.test(head) || file.type === "image/bmp") {
    return redrawn(file, "png").catch(blanked);
  }
  if (/^(II\*\0|MM\0\*)/.test(head)) return blanked();
  if (/^.{4}(ftyp|moov|mdat|wide)/s.test(head)) return withoutNotes(file);
  return file;
}
