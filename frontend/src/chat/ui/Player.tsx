import { type CSSProperties, type ReactNode, useEffect, useState } from "react";
import { openStream } from "../media/download";
import { useSession } from "./hooks";

interface Props {
  path: string;
  name: string;
  /** A video's size. Sound has none. */
  frame?: CSSProperties;
  onError(): void;
}

/** Plays an uploaded file as it arrives. It takes the focus from the button that it replaces. */
export function Player({ path, name, frame, onError }: Props): ReactNode {
  const { me } = useSession();
  const [open, setOpen] = useState(false);
  useEffect(() => openStream(me, path, () => setOpen(true)), [me, path]);

  const Element = frame ? "video" : "audio";
  return (
    <Element
      ref={focus}
      className={frame ? "frame" : "sound"}
      style={frame}
      src={open ? path : undefined}
      aria-label={name}
      controls
      autoPlay
      playsInline
      onError={onError}
    />
  );
}

function focus(player: HTMLElement | null): void {
  player?.focus({ preventScroll: true });
}
