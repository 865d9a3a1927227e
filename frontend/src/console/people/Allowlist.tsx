import { Card, Stack } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconListCheck } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Person } from "../api/generated";
import { useList } from "../api/hooks";
import { SettingByName } from "../settings/SettingRow";
import { SmallButton } from "../ui/buttons";
import { withConsequences } from "../ui/consequences";
import { type Column, LoadedTable } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { KeyInput, KeyLabel, nameOf, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Empty } from "../ui/states";

const columns: Column<Person>[] = [
  { title: "Key", cell: (person) => <KeyLabel {...person} /> },
  {
    width: 110,
    cell: (person) => <SmallButton onClick={() => unlist(person)}>Remove</SmallButton>,
  },
];

/** The second gate: while it is on, a key must be listed here as well as admitted. */
export function Allowlist(): ReactNode {
  const add = (
    <SmallButton onClick={() => openDialog("Add to the allowlist", <AddKey />)}>
      Add key
    </SmallButton>
  );
  return (
    <Stack>
      <Card>
        <SettingByName name="allowlist" />
      </Card>
      <Section title="Listed keys" actions={add}>
        <LoadedTable
          label="Listed keys"
          query={useList(api.listAllowed, undefined)}
          rowKey={(person) => person.pubkey}
          columns={columns}
          searchText={personText}
          empty={
            <Empty icon={IconListCheck} title="No key is listed">
              While the allowlist is on, an empty one lets nobody in.
            </Empty>
          }
        />
      </Section>
    </Stack>
  );
}

function AddKey(): ReactNode {
  const [key, setKey] = useInputState("");
  return (
    <ActionForm submit="Add key" action={() => api.allow({ key })}>
      <KeyInput required data-autofocus value={key} onChange={setKey} />
    </ActionForm>
  );
}

function unlist(person: Person): void {
  confirm({
    title: `Take ${nameOf(person)} off the allowlist?`,
    body: "While the allowlist is on, this key cannot connect.",
    submit: "Remove key",
    danger: true,
    ...withConsequences(api.disallow, { key: person.pubkey }),
  });
}
