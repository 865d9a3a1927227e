import { renderSVG } from "uqr";

/** The address of a picture of a text's QR code. The first load leaves this module out. */
export function qrCodeOf(text: string): string {
  return `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: 3 }))}`;
}
