import { Button, Group, Text, TextInput, type TextInputProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { sentence } from "../ui/format";

interface Props extends TextInputProps {
  saved: string;
  save: (typed: string) => Promise<unknown>;
  /** A few words beside the button, on what saving does. */
  consequence?: string;
  /** Further buttons, given what the field holds. */
  tools?: (text: string) => ReactNode;
}

/** A field that is a form of its own: once edited, it offers to save. */
export function SavedField({ saved, save, consequence, tools, ...input }: Props): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const saving = useMutation({ mutationFn: save });
  const changed = typed !== null && typed !== saved;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (changed) saving.mutate(typed, { onSuccess: () => setTyped(null) });
      }}
    >
      <TextInput
        w={240}
        ml="auto"
        variant={input.readOnly ? "filled" : "default"}
        autoComplete="off"
        spellCheck={false}
        value={typed ?? saved}
        error={saving.error && sentence(saving.error.message)}
        onChange={(event) => {
          setTyped(event.currentTarget.value);
          saving.reset();
        }}
        {...input}
      />
      {tools?.(typed ?? saved)}
      {changed && (
        <Group justify="flex-end" gap="xs" mt={6} wrap="nowrap">
          <Text size="xs" c="dimmed">
            {consequence}
          </Text>
          <Button type="submit" size="xs" loading={saving.isPending}>
            Save
          </Button>
        </Group>
      )}
    </form>
  );
}
