import { Loader, Modal } from "@mantine/core";
import { IconDownload, IconFile, IconPlayerPlayFilled } from "@tabler/icons-react";
import {
  type CSSProperties,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useState,
} from "react";
import { byteSize } from "../../shared/bytes";
import { type Attachment, mediaPath } from "../media/attachment";
import { addressOf, saveAs } from "../media/download";
import { Problem } from "./Form";
import { useAction, useSession } from "./hooks";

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

/** An uploaded file: a picture is shown, a video plays, and anything else can be saved. */
export function AttachmentView({ file }: { file: Attachment }): ReactElement {
  if (file.m?.startsWith("image/")) return <Picture file={file} />;
  return file.m === "video/mp4" ? <Video file={file} /> : <FileCard file={file} />;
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
    action.run(async () => saveAs(await addressOf(me, path), path.replace("/media/", "")));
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
        <Modal
          opened
          onClose={() => setEnlarged(false)}
          title={name}
          size="auto"
          centered
          closeButtonProps={{ "aria-label": "Close" }}
        >
          <img className="enlarged" src={address} alt={name} />
        </Modal>
      )}
    </>
  );
}

// A video is only fetched on request, since a signed read cannot be streamed.
function Video({ file }: { file: Attachment }): ReactElement {
  const [wanted, setWanted] = useState(false);
  const address = useMedia(wanted ? file.url : undefined);
  if (address) {
    // biome-ignore lint/a11y/useMediaCaption: uploads have no captions
    return <video className="frame" style={frameOf(file)} src={address} controls autoPlay />;
  }
  return (
    <button
      type="button"
      className="frame"
      style={frameOf(file)}
      aria-label={`Play ${file.filename || "video"}`}
      onClick={() => setWanted(true)}
    >
      {wanted ? (
        address === "" ? (
          "Video not available"
        ) : (
          <Loader />
        )
      ) : (
        <IconPlayerPlayFilled size={36} />
      )}
    </button>
  );
}

function FileCard({ file }: { file: Attachment }): ReactElement {
  const { me } = useSession();
  const action = useAction();
  const name = file.filename || "File";
  const save = async (): Promise<void> =>
    saveAs(await addressOf(me, mediaPath(file.url) ?? ""), name);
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
