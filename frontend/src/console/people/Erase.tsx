import { Button, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { api, type Person } from "../api/generated";
import { DangerItem } from "../ui/buttons";
import { withConsequences } from "../ui/consequences";
import { ActionForm, openDialog } from "../ui/dialogs";
import { ErasedNotes } from "../ui/ErasedNotes";
import { nameOf } from "../ui/keys";

/** The menu item that erases a person's data. */
export function EraseItem({ person }: { person: Person }): ReactNode {
  const open = (): void =>
    openDialog(
      `Erase ${nameOf(person)}?`,
      <EraseForm who={person.pubkey}>
        <Text size="sm">This cannot be undone, not even by restoring a snapshot.</Text>
      </EraseForm>,
    );
  return <DangerItem onClick={open}>Erase…</DangerItem>;
}

/** The button that erases somebody who is in no list any more. */
export function EraseFormerButton(): ReactNode {
  return (
    <Button
      mt="md"
      variant="default"
      onClick={() => openDialog("Erase a former member", <EraseFormer />)}
    >
      Erase a former member
    </Button>
  );
}

function EraseFormer(): ReactNode {
  const [who, setWho] = useInputState("");
  return (
    <EraseForm who={who.trim()}>
      <TextInput
        label="Name or public key"
        description="This cannot be undone, not even by restoring a snapshot."
        required
        data-autofocus
        value={who}
        onChange={setWho}
      />
    </EraseForm>
  );
}

function EraseForm({ who, children }: { who: string; children: ReactNode }): ReactNode {
  return (
    <ActionForm
      submit="Erase for good"
      danger
      {...withConsequences(api.eraseMember, { key: who })}
      result={(erased) => <ErasedNotes {...erased} />}
    >
      {children}
    </ActionForm>
  );
}
