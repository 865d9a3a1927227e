import { Button, Group, Stack } from "@mantine/core";
import { IconFileImport } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type ImportedPerson } from "../api/generated";
import { useList } from "../api/hooks";
import { SmallButton } from "../ui/buttons";
import { type Column, LoadedTable, Titled } from "../ui/DataTable";
import { capital } from "../ui/format";
import { nameOf } from "../ui/keys";
import { Empty } from "../ui/states";
import { Dimmed, Time } from "../ui/text";
import { openSlackImport } from "./ImportSlack";
import { openLinks } from "./Links";

const columns: Column<ImportedPerson>[] = [
  { title: "Name", cell: (person) => <Titled title={nameOf(person)}>{person.slack_id}</Titled> },
  { title: "Role", width: 90, cell: ({ role }) => capital(role) },
  { title: "History", cell: (person) => <State person={person} /> },
  {
    width: 120,
    cell: (person) =>
      !person.claimed_by && (
        <SmallButton
          aria-label={`New link for ${nameOf(person)}`}
          onClick={() => openLinks(person)}
        >
          New link
        </SmallButton>
      ),
  },
];

/** The people from Slack, and whether each has claimed their history. */
export function SlackPeople(): ReactNode {
  const people = useList(api.listImportedPeople, undefined, {
    mayLapse: (all) => all.some((person) => person.link_expires_at > 0),
  });
  const waiting = people.data?.some((person) => !person.claimed_by);
  return (
    <Stack gap="xs">
      {waiting && (
        <Group justify="space-between" wrap="nowrap">
          <Dimmed>A link makes a person's messages, private channels and DMs theirs.</Dimmed>
          <SmallButton flex="none" onClick={() => openLinks()}>
            Make links
          </SmallButton>
        </Group>
      )}
      <LoadedTable
        label="People from Slack"
        query={people}
        rowKey={({ pubkey }) => pubkey}
        searchText={({ name, slack_id }) => `${name} ${slack_id}`}
        columns={columns}
        empty={
          <Empty icon={IconFileImport} title="Nobody from Slack">
            Import a workspace's export to bring its channels, DMs and people.
          </Empty>
        }
      />
    </Stack>
  );
}

/** The button that begins an import. */
export function ImportSlackButton(): ReactNode {
  return (
    <Button leftSection={<IconFileImport size={16} />} onClick={openSlackImport}>
      Import from Slack
    </Button>
  );
}

function State({ person }: { person: ImportedPerson }): ReactNode {
  if (person.claimed_by) return `Claimed by ${nameOf(person.claimed_by)}`;
  if (!person.link_expires_at) return "No link";
  return (
    <>
      Link expires <Time at={person.link_expires_at} />
    </>
  );
}
