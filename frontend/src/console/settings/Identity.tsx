import { Button, Divider, FileButton, Group, Image } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import { api } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { useStatus } from "../api/status";
import { Logo } from "../frame/Logo";
import { Panel } from "../ui/Page";
import { SavedField } from "./SavedField";
import { Labelled } from "./SettingRow";

/** At this size even a PNG that does not compress fits the relay's limit for icons. */
const side = 128;

function useIcon(): string {
  return useGet(api.getIcon).data?.icon ?? "";
}

/** The community's icon. The beehive stands in for one on the web, which the console never loads. */
export function CommunityIcon({ size }: { size: number }): ReactNode {
  const icon = useIcon();
  if (!icon.startsWith("data:")) return <Logo size={size} />;
  return <Image src={icon} alt="The community's icon" w={size} h={size} radius="md" />;
}

/** The chosen community's name and icon. */
export function Identity(): ReactNode {
  const { name } = useStatus();
  return (
    <Panel title="Identity">
      <Labelled label="Name" help="Shown on invites and in the chat.">
        <SavedField aria-label="Name" saved={name} save={(typed) => api.rename({ name: typed })} />
      </Labelled>
      <Divider />
      <IconRow />
    </Panel>
  );
}

function IconRow(): ReactNode {
  const icon = useIcon();
  const forgetFile = useRef<() => void>(null);
  const save = useAction(async (file: File | null) =>
    api.setIcon({ icon: file ? await toIcon(file) : "" }),
  );
  return (
    <Labelled label="Icon" help="Shown in apps and on invites.">
      <Group gap="xs" wrap="nowrap">
        <CommunityIcon size={36} />
        <FileButton
          accept="image/png,image/jpeg,image/webp,image/gif"
          resetRef={forgetFile}
          onChange={(file) => {
            if (file) save.mutate(file);
            forgetFile.current?.(); // or choosing the same file again would be no change
          }}
        >
          {(button) => (
            <Button variant="default" size="xs" loading={save.isPending} {...button}>
              Choose picture…
            </Button>
          )}
        </FileButton>
        {icon && (
          <Button variant="default" size="xs" onClick={() => save.mutate(null)}>
            Remove
          </Button>
        )}
      </Group>
    </Labelled>
  );
}

/** The picture's middle square, as a data URL. */
async function toIcon(file: File): Promise<string> {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a PNG, JPEG, WebP or GIF picture.`);
  });
  const { width, height } = picture;
  const crop = Math.min(width, height);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, (width - crop) / 2, (height - crop) / 2, crop, crop, 0, 0, side, side);
  return canvas.toDataURL("image/png");
}
