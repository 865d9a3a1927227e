import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";

const lowlight = createLowlight(common);

type Piece = ReturnType<typeof lowlight.highlight>["children"][number];

/** Code as elements with highlight.js's classes; as it is, if the language is not known. */
export function colour(code: string, language: string): ReactNode {
  if (!lowlight.registered(language)) return code;
  return lowlight.highlight(language, code).children.map(draw);
}

function draw(piece: Piece, at: number): ReactNode {
  if (piece.type === "text") return piece.value;
  if (piece.type !== "element") return null;
  return (
    <span key={at} className={[piece.properties.className].flat().join(" ")}>
      {piece.children.map(draw)}
    </span>
  );
}
