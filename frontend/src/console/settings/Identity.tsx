import { Button, Divider, FileButton, Group, Image, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { submitTo } from "../../shared/browser";
import { api } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { useStatus } from "../api/status";
import { Logo } from "../frame/Logo";
import { SmallButton } from "../ui/buttons";
import { sentence } from "../ui/format";
import { Panel } from "../ui/Page";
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
  return (
    <Panel title="Identity">
      <Labelled label="Name" help="Shown on invites and in the chat.">
        <NameField />
      </Labelled>
      <Divider />
      <IconRow />
    </Panel>
  );
}

/** A form of its own: once the name is edited, it offers to save. */
function NameField(): ReactNode {
  const saved = useStatus().name;
  const [typed, setTyped] = useState<string | null>(null);
  const rename = useMutation({ mutationFn: (name: string) => api.rename({ name }) });
  const changed = typed !== null && typed !== saved;
  const save = (): void => {
    if (changed) rename.mutate(typed, { onSuccess: () => setTyped(null) });
  };

  return (
    <form onSubmit={submitTo(save)}>
      <TextInput
        aria-label="Name"
        w={240}
        ml="auto"
        autoComplete="off"
        spellCheck={false}
        value={typed ?? saved}
        error={rename.error && sentence(rename.error.message)}
        onChange={(event) => {
          setTyped(event.currentTarget.value);
          rename.reset();
        }}
      />
      {changed && (
        <Group justify="flex-end" mt={6}>
          <Button type="submit" size="xs" loading={rename.isPending}>
            Save
          </Button>
        </Group>
      )}
    </form>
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
            <SmallButton loading={save.isPending} {...button}>
              Choose picture…
            </SmallButton>
          )}
        </FileButton>
        {icon && <SmallButton onClick={() => save.mutate(null)}>Remove</SmallButton>}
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
