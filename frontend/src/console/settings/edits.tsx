import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, useContext, useState } from "react";
import { submitTo } from "../../shared/browser";
import type { Setting } from "../api/generated";
import { useStatus } from "../api/status";
import { sentence } from "../ui/format";
import { SmallPrint } from "../ui/text";
import { saveSettings } from "./setting";

interface Edit {
  setting: Setting;
  text: string;
}

interface Edits {
  /** What was typed and is not saved, the latest last. */
  unsaved: Edit[];
  /** Notes what a field holds. Null means that it is as it was saved. */
  edit: (setting: Setting, text: string | null) => void;
  saving: boolean;
  error: Error | null;
}

const EditsContext = createContext<Edits | null>(null);

/** The edits of the SettingsForm around a field. */
export function useEdits(): Edits {
  const edits = useContext(EditsContext);
  if (!edits) throw new Error("A setting's field needs a SettingsForm.");
  return edits;
}

/** Saves all of its edited fields or none, since some values work only together. */
export function SettingsForm({ children }: { children: ReactNode }): ReactNode {
  const [unsaved, setUnsaved] = useState<Edit[]>([]);
  const save = useMutation({
    // The relay reads the text as it does a flag's, so an emptied field means the default.
    mutationFn: (sent: Edit[]) =>
      saveSettings(Object.fromEntries(sent.map(({ setting, text }) => [setting.name, text]))),
  });

  const edit = (setting: Setting, text: string | null): void => {
    const others = unsaved.filter((other) => other.setting.name !== setting.name);
    setUnsaved(text === null ? others : [...others, { setting, text }]);
    save.reset();
  };

  const submit = (): void => {
    if (unsaved.length > 0) save.mutate(unsaved, { onSuccess: () => setUnsaved([]) });
  };

  return (
    <form onSubmit={submitTo(submit)}>
      <EditsContext value={{ unsaved, edit, saving: save.isPending, error: save.error }}>
        <Stack>{children}</Stack>
      </EditsContext>
    </form>
  );
}

/** The form's button and its refusal. They show under the field that was edited last. */
export function SaveUnder({ setting }: { setting: Setting }): ReactNode {
  const { unsaved, saving, error } = useEdits();
  const running = useStatus().state === "running";
  if (unsaved.at(-1)?.setting.name !== setting.name) return null;

  const reopens = running && unsaved.some((edit) => edit.setting.reopens);
  return (
    <>
      {error && (
        <Text role="alert" size="xs" mt={4} c="var(--mantine-color-error)">
          {sentence(error.message)}
        </Text>
      )}
      <Group justify="flex-end" gap="xs" mt={6} wrap="nowrap">
        <SmallPrint>{reopens && "Apps reconnect."}</SmallPrint>
        <Button type="submit" size="xs" loading={saving}>
          {unsaved.length > 1 ? `Save ${unsaved.length} changes` : "Save"}
        </Button>
      </Group>
    </>
  );
}
