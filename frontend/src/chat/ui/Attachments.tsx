import { Loader } from "@mantine/core";
import { IconDownload, IconFile, IconFileOff, IconPlayerPlayFilled } from "@tabler/icons-react";
import {
  type CSSProperties,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useCallback,
  useEffect,
  useState,
} from "react";
import { saveAs } from "../../shared/browser";
import { byteSize } from "../../shared/bytes";
import { type Attachment, isPicture, mediaPath } from "../media/attachment";
import { addressOf, isDeleted } from "../media/download";
import { Dialog } from "./Dialog";
import { Problem } from "./Form";
import { useAction, useSession } from "./hooks";
import { Player } from "./Player";

/** An address for the uploaded file that a URL names: undefined until known, empty if there is none. */
export function useMedia(url?: string): string | undefined {
  const { me } = useSession();
  const path = mediaPath(url);
  const [found, setFound] = useState<{ path: string; address: string }>();
  useEffect(() => {
    if (!path) return;
    const address = addressOf(me, path).catch(() => "");
    address.then((it) => setFound({ path, address: it }));
    return () => void address.then(URL.revokeObjectURL);
  }, [me, path]);
  if (!path) return "";
  return found?.path === path ? found.address : undefined;
}

/** Whether a file has been deleted, and a way to ask the relay again. */
function useDeleted(url: string): [deleted: boolean, check: () => void] {
  const { me } = useSession();
  const [deleted, setDeleted] = useState(false);
  const check = useCallback(() => {
    const path = mediaPath(url);
    // While the relay is out of reach, nothing is known.
    if (path) isDeleted(me, path).then(setDeleted, () => undefined);
  }, [me, url]);
  useEffect(check, [check]);
  return [deleted, check];
}

interface Props {
  file: Attachment;
  /** The file could not be loaded. */
  onFail(): void;
}

const playable = /^(video\/(mp4|quicktime|webm|ogg)|audio\/(mpeg|mp4|aac|ogg|wav|flac))$/;

/** An uploaded file: a picture is shown, sound and video play, and anything else can be saved. */
export function AttachmentView({ file }: { file: Attachment }): ReactElement {
  const [deleted, check] = useDeleted(file.url);
  if (deleted) return <Deleted file={file} />;
  // Markdown can show a picture that no tag describes.
  if (isPicture(file.m) || file.m === "image/*") return <Picture file={file} />;
  if (playable.test(file.m ?? "")) return <Playable file={file} onFail={check} />;
  return <FileCard file={file} onFail={check} />;
}

function Deleted({ file }: { file: Attachment }): ReactElement {
  return (
    <span className="file deleted" role="status">
      <IconFileOff size={26} stroke={1.5} aria-hidden />
      <span className="file-name">
        <span className="clip">{file.filename || (isPicture(file.m) ? "Picture" : "File")}</span>
        <small>This file was deleted.</small>
      </span>
    </span>
  );
}

/** A custom emoji, or its name if the picture is not on this relay. */
export function CustomEmoji({ name, url }: { name: string; url?: string }): ReactNode {
  const address = useMedia(url);
  return address ? <img className="emoji" src={address} alt={name} title={name} /> : name;
}

/** A bare link to an uploaded file. It saves the file, since a browser cannot sign a visit. */
export function FileLink({ url, children }: { url: string; children: ReactNode }): ReactElement {
  const { me } = useSession();
  const action = useAction();
  const path = mediaPath(url) ?? "";
  const save = (click: MouseEvent): void => {
    click.preventDefault();
    action.run(async () => {
      if (await isDeleted(me, path).catch(() => false)) throw new Error("This file was deleted.");
      saveAs(await addressOf(me, path), path.replace("/media/", ""));
    });
  };
  return (
    <>
      <a href={path} title={url} onClick={save}>
        {children}
      </a>
      {action.problem && <span role="alert"> ({action.problem})</span>}
    </>
  );
}

// The frame has its final size before the file comes, so that the list does not jump.
function frameOf({ dim = "" }: Attachment): CSSProperties {
  const [width = 320, height = 240] = dim.match(/[1-9]\d*/g)?.map(Number) ?? [];
  const scale = Math.min(1, 400 / width, 300 / height);
  const [across, down] = [Math.max(48, width * scale), Math.max(48, height * scale)];
  return { width: across, aspectRatio: across / down };
}

function Picture({ file }: { file: Attachment }): ReactElement {
  const address = useMedia(file.url);
  const [failed, setFailed] = useState(false);
  const [enlarged, setEnlarged] = useState(false);
  const name = file.filename || "Picture";
  if (failed || address === "")
    return (
      <span className="frame" style={frameOf(file)}>
        Picture not available
      </span>
    );
  return (
    <>
      <button
        type="button"
        className="frame"
        style={frameOf(file)}
        aria-label={`Enlarge ${name}`}
        onClick={() => setEnlarged(true)}
      >
        {address && (
          <img src={address} alt={name} decoding="async" onError={() => setFailed(true)} />
        )}
      </button>
      {enlarged && (
        <Dialog title={name} size="auto" onClose={() => setEnlarged(false)}>
          <img className="enlarged" src={address} alt={name} />
        </Dialog>
      )}
    </>
  );
}

// Nothing is fetched until it is asked for. The card saves what this browser cannot play.
function Playable({ file, onFail }: Props): ReactElement {
  const [state, setState] = useState<"waiting" | "playing" | "failed">("waiting");
  const frame = file.m?.startsWith("video/") ? frameOf(file) : undefined;
  const name = file.filename || (frame ? "video" : "sound");
  const fail = (): void => {
    setState("failed");
    onFail();
  };
  return (
    <span className="playable">
      {state === "playing" ? (
        <Player path={mediaPath(file.url) ?? ""} name={name} frame={frame} onError={fail} />
      ) : (
        <button
          type="button"
          className={frame ? "frame" : "sound"}
          style={frame}
          aria-label={`Play ${name}`}
          onClick={() => setState("playing")}
        >
          <IconPlayerPlayFilled size={frame ? 36 : 20} aria-hidden />
          {!frame && "Play"}
        </button>
      )}
      {state === "failed" && <small role="alert">This didn’t play here. You can save it.</small>}
      <FileCard file={file} onFail={onFail} />
    </span>
  );
}

function FileCard({ file, onFail }: Props): ReactElement {
  const { me } = useSession();
  const action = useAction();
  const name = file.filename || "File";
  const save = async (): Promise<void> => {
    try {
      saveAs(await addressOf(me, mediaPath(file.url) ?? ""), name);
    } catch (error) {
      onFail();
      throw error;
    }
  };
  return (
    <>
      <button
        type="button"
        className="file"
        disabled={action.busy}
        onClick={() => action.run(save)}
      >
        <IconFile size={26} stroke={1.5} aria-hidden />
        <span className="file-name">
          <b className="clip">{name}</b>
          {Number(file.size) > 0 && <small>{byteSize(Number(file.size))}</small>}
        </span>
        {action.busy ? (
          <Loader size={18} />
        ) : (
          <IconDownload size={18} role="img" aria-label="Download" />
        )}
      </button>
      <Problem>{action.problem}</Problem>
    </>
  );
}
