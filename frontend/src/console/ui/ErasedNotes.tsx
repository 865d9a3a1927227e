import { Button, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Erased } from "../api/generated";
import { closeDialog } from "./dialogs";

/** What a dialog shows after an erasure: where copies are left. */
export function ErasedNotes({ notes }: Erased): ReactNode {
  return (
    <Stack>
      <Text fw={600}>Erased.</Text>
      {notes.map((note) => (
        <Text key={note} size="sm" style={{ overflowWrap: "anywhere" }}>
          {note}
        </Text>
      ))}
      <Group justify="flex-end">
        <Button autoFocus onClick={closeDialog}>
          Done
        </Button>
      </Group>
    </Stack>
  );
}
