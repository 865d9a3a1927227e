import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Erased } from "../api/generated";
import { Finished } from "./dialogs";

/** What a dialog shows after an erasure: where copies are left. */
export function ErasedNotes({ notes }: Erased): ReactNode {
  return (
    <Finished autoFocus>
      <Text fw={600}>Erased.</Text>
      {notes.map((note) => (
        <Text key={note} size="sm" style={{ overflowWrap: "anywhere" }}>
          {note}
        </Text>
      ))}
    </Finished>
  );
}
