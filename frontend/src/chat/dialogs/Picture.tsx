import { FileButton } from "@mantine/core";
import type { ReactElement } from "react";
import { upload } from "../media/upload";
import { updateProfile } from "../state/actions";
import { Avatar } from "../ui/Avatar";
import { LinkButton, PlainButton } from "../ui/buttons";
import { Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";

// Sharp at the largest size that any app shows.
const side = 384;

/** One's profile picture, with the ways to change and remove it. */
export function Picture(): ReactElement {
  const session = useSession();
  const action = useAction();
  const self = session.people.get(session.me.pubkey);
  const change = async (file: File): Promise<void> => {
    const { url } = await upload(session.me, await squared(file));
    await updateProfile(session, { picture: url });
  };

  return (
    <>
      <div className="person-card">
        <Avatar person={self} size={56} />
        <FileButton accept="image/*" onChange={(file) => file && action.run(() => change(file))}>
          {(props) => (
            <PlainButton loading={action.busy} {...props}>
              {self.picture ? "Change picture" : "Add a picture"}
            </PlainButton>
          )}
        </FileButton>
        {self.picture && (
          <LinkButton
            aria-label="Remove picture"
            onClick={() => action.run(() => updateProfile(session, { picture: undefined }))}
          >
            Remove
          </LinkButton>
        )}
      </div>
      <Problem>{action.problem}</Problem>
    </>
  );
}

// The middle of a picture, as a small square that has none of its metadata.
async function squared(file: File): Promise<File> {
  const unreadable = new Error("This browser can’t read that as a picture. Try a JPEG or PNG.");
  const picture = await createImageBitmap(file).catch(() => Promise.reject(unreadable));
  const cut = Math.min(picture.width, picture.height);
  const [left, top] = [(picture.width - cut) / 2, (picture.height - cut) / 2];

  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.drawImage(picture, left, top, cut, cut, 0, 0, side, side);
  picture.close();

  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw unreadable;
  return new File([png], "picture.png", { type: png.type });
}
