import { Group, Menu, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconDatabase } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Snapshot } from "../api/generated";
import { useStatus } from "../api/status";
import { DangerItem, SmallButton } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { type Column, DataTable, RowMenu, Titled } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/text";
import { goBack, useBackups } from "./backup";
import { openExport } from "./Export";
import { describeRestored, moment } from "./forms";

const whatStays = "Bans, removals, revoked invites and rotated secrets stay.";

const columns: Column<Snapshot>[] = [
  {
    title: "Snapshot",
    cell: (snapshot) => (
      <Titled title={titleOf(snapshot)}>
        {byteSize(snapshot.size)}
        {snapshot.whole && ", and files and repositories"}
      </Titled>
    ),
  },
  { title: "Taken", width: 130, cell: ({ taken_at }) => <Time at={taken_at} /> },
  { width: 150, cell: (snapshot) => <Actions snapshot={snapshot} /> },
];

function titleOf({ name, reason }: Snapshot): string {
  if (reason === "named") return name;
  return reason === "set-aside" ? `Set aside: ${name}` : capital(reason);
}

/** Lists the snapshots and what was set aside, and takes, restores, exports and deletes them. */
export function Snapshots(): ReactNode {
  const running = useStatus().state === "running";
  const take = (): void => openDialog("Take a snapshot", <NewSnapshot />);
  const actions = (
    <>
      <SmallButton onClick={() => openDialog("Go back to a saved copy", <SavedCopy />)}>
        Use a saved copy
      </SmallButton>
      {running && <SmallButton onClick={take}>Take one now</SmallButton>}
    </>
  );
  return (
    <Section
      title="Snapshots"
      lead="Copies on this disk, made daily and before an upgrade."
      actions={actions}
    >
      <Loaded query={useBackups()}>
        {({ snapshots, set_aside }) => (
          <DataTable
            label="Snapshots"
            rows={[...snapshots, ...set_aside]}
            rowKey={({ path }) => path}
            columns={columns}
            empty={
              <Empty icon={IconDatabase} title="No snapshot yet">
                Unless the database is on PostgreSQL, the first comes within an hour.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}

function Actions({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const running = useStatus().state === "running";
  const { name, path } = snapshot;
  const remove = (): void =>
    confirm({
      title: `Delete ${name}?`,
      body: "You cannot go back to it or export it any more. The relay stays as it is.",
      submit: "Delete",
      danger: true,
      action: () => api.deleteSnapshot({ name }),
    });
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <SmallButton onClick={() => openGoBack(snapshot)}>Go back</SmallButton>
      <RowMenu of={name}>
        {running && (
          <Menu.Item onClick={() => openExport(`Export from ${name}`, { from: name })}>
            Export…
          </Menu.Item>
        )}
        <CopyItem label="Path" value={path} />
        <DangerItem onClick={remove}>Delete…</DangerItem>
      </RowMenu>
    </Group>
  );
}

function NewSnapshot(): ReactNode {
  const [name, setName] = useInputState("");
  const take = (): Promise<Snapshot> =>
    name.trim() ? api.takeNamedSnapshot({ name }) : api.takeSnapshot();
  return (
    <ActionForm submit="Take snapshot" action={take}>
      <TextInput
        label="Name (optional)"
        placeholder="baseline"
        data-autofocus
        value={name}
        onChange={setName}
      />
      <Text size="sm">
        One with a name has the files and repositories too, and is kept until you delete it. One
        without has only the database, and the latest three are kept.
      </Text>
    </ActionForm>
  );
}

function openGoBack({ name, taken_at, whole }: Snapshot): void {
  const files = whole
    ? "Files and repositories go back too."
    : "It holds no files or repositories, so those stay as they are.";
  openDialog(
    "Go back to this snapshot?",
    <ActionForm
      submit="Go back"
      consequences={consequencesOf(api.restoreSnapshot, { name })}
      danger
      action={() => goBack(name)}
      result={describeRestored}
    >
      <Text size="sm">
        Messages and members from after {moment(taken_at)} are undone. {whatStays} {files} What it
        replaces is set aside, and listed here.
      </Text>
    </ActionForm>,
  );
}

function SavedCopy(): ReactNode {
  const [typed, setTyped] = useInputState("");
  const name = typed.trim().replace(/^"(.*)"$/, "$1"); // Explorer's "Copy as path" adds quotes.
  return (
    <ActionForm submit="Go back" danger action={() => goBack(name)} result={describeRestored}>
      <TextInput
        label="Path"
        description="The full path of a copy of a snapshot's file or folder, on the relay's computer."
        required
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
      <Text size="sm">
        Later messages and members are undone. {whatStays} Files and repositories go back only if
        the copy has them. What it replaces is set aside, and listed here.
      </Text>
    </ActionForm>
  );
}
