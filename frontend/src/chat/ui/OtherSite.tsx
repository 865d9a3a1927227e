import { type MouseEvent, type ReactElement, type ReactNode, useState } from "react";

interface Props {
  url: string;
  /** The MIME type, if the message tells it. */
  type?: string;
  label?: ReactNode;
}

/** A link to another site. If it is to a picture, the reader can ask to see that here. */
export function OtherSite({ url, type = "", label }: Props): ReactElement {
  const isPicture = type.startsWith("image/") || /\.(jpe?g|png|gif|webp|avif)($|[?#])/i.test(url);
  const host = isPicture ? secureHost(url) : undefined;
  return (
    <>
      <a href={url} title={url} target="_blank" rel="noopener noreferrer">
        {label || url}
      </a>
      {/* By the key, an edit that changes the address has to be asked for again. */}
      {host && <PictureOnRequest key={url} url={url} host={host} />}
    </>
  );
}

function secureHost(url: string): string | undefined {
  try {
    const { protocol, host } = new URL(url);
    return protocol === "https:" ? host : undefined;
  } catch {
    return undefined;
  }
}

// Loading it tells that site who reads here, and when.
function PictureOnRequest({ url, host }: { url: string; host: string }): ReactElement {
  const [state, setState] = useState<"waiting" | "shown" | "failed">("waiting");
  const show = (click: MouseEvent): void => {
    click.preventDefault(); // It may stand inside another link.
    setState("shown");
  };

  if (state === "shown")
    return (
      <img
        className="from-elsewhere"
        src={url}
        alt={`From ${host}`}
        referrerPolicy="no-referrer"
        onError={() => setState("failed")}
      />
    );
  return (
    <button type="button" className="from-elsewhere" onClick={show}>
      {state === "failed" ? `No picture came from ${host}. Try again` : `Load picture from ${host}`}
    </button>
  );
}
