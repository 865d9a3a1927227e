import { IconFile, IconX } from "@tabler/icons-react";
import type { MouseEvent, ReactElement, ReactNode } from "react";
import type { Attachment } from "../media/attachment";
import type { Draft } from "../state/draft";
import type { Upload, Uploads } from "../state/uploads";
import { useMedia } from "./Attachments";
import { IconButton, PlainButton } from "./buttons";
import { isTouchScreen } from "./hooks";

/** A draft's files: those attached, those on their way, and those that wait for the sender. */
export function Tray({ draft }: { draft: Draft }): ReactNode {
  const { uploads } = draft;
  const { attachments } = draft.writing;
  if (attachments.length + uploads.all.length === 0) return null;

  const remove = (file: Attachment): void =>
    draft.write({ attachments: attachments.filter((other) => other !== file) });
  return (
    <div className="tray" aria-live="polite" onClickCapture={focusField}>
      {attachments.map((file) => (
        <Attached key={file.url} file={file} onRemove={() => remove(file)} />
      ))}
      {uploads.all.map((entry) => {
        const View = entry.halt ? Halted : Sending;
        return <View key={entry.id} entry={entry} uploads={uploads} />;
      })}
    </div>
  );
}

// Each button here goes away once it is pressed, and would take the focus with it.
function focusField({ currentTarget }: MouseEvent): void {
  if (!isTouchScreen()) currentTarget.parentElement?.querySelector("textarea")?.focus();
}

function Attached({ file, onRemove }: { file: Attachment; onRemove(): void }): ReactElement {
  const thumbnail = useMedia(file.thumb);
  const name = file.filename ?? "Picture";
  return (
    <span className="attached">
      {thumbnail ? <img src={thumbnail} alt="" /> : <IconFile size={20} aria-hidden />}
      <span className="clip">{name}</span>
      <IconButton icon={IconX} label={`Remove ${name}`} onClick={onRemove} />
    </span>
  );
}

interface Props {
  entry: Upload;
  uploads: Uploads;
}

function Sending({ entry, uploads }: Props): ReactElement {
  const { name } = entry.file;
  return (
    <span className="attached">
      <span className="sending">
        <span className="clip">{name}</span>
        <progress value={entry.sent} aria-label={`Uploading ${name}`} aria-live="off" />
      </span>
      <IconButton icon={IconX} label={`Cancel ${name}`} onClick={() => uploads.remove(entry)} />
    </span>
  );
}

// The message cannot be sent until this is answered, so a full tray must not hide it.
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Halted({ entry, uploads }: Props): ReactElement {
  const { file, halt } = entry;
  const choice = halt?.isLocation ? "Attach anyway" : "Try again";
  return (
    <div ref={reveal} className="attached halted">
      <p role="alert">
        <b>{file.name}</b> wasn’t attached. {halt?.reason}
      </p>
      <PlainButton
        size="xs"
        aria-label={`${choice}: ${file.name}`}
        onClick={() => uploads.resume(entry)}
      >
        {choice}
      </PlainButton>
      <IconButton
        icon={IconX}
        label={`Remove ${file.name}`}
        onClick={() => uploads.remove(entry)}
      />
    </div>
  );
}
