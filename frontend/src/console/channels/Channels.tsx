import { Anchor, Badge, Button, Group, Menu, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconHash, IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Channel } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { openExport } from "../backup/Export";
import { navigate, useRoute } from "../route";
import { AddButton, DangerItem } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { type Column, LoadedTable, RowMenu, Titled } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { count } from "../ui/format";
import { Page, Section } from "../ui/Page";
import { Empty } from "../ui/states";
import { ChannelMembers } from "./ChannelMembers";
import { useChannels } from "./channel";
import { DeleteMessage } from "./DeleteMessage";
import { keptFor, ownDays, SetRetention } from "./Retention";

const columns: Column<Channel>[] = [
  { title: "Channel", cell: ({ name, about }) => <Titled title={`#${name}`}>{about}</Titled> },
  {
    title: "Access",
    width: 110,
    cell: (channel) => (
      <Group gap={4}>
        {channel.private ? (
          <Badge color="honey" leftSection={<IconLock size={12} />}>
            Private
          </Badge>
        ) : (
          <Badge>Open</Badge>
        )}
        {channel.archived && <Badge variant="default">Archived</Badge>}
        <OwnRetention channel={channel.id} />
      </Group>
    ),
  },
  {
    title: "Members",
    width: 130,
    cell: ({ id, members }) => (
      <Anchor href={`#/channels/${id}`} size="sm">
        {count(members, "member")}
      </Anchor>
    ),
  },
  { cell: (channel) => <ChannelMenu channel={channel} /> },
];

/** Creates, lists, archives and deletes channels; at #/channels/ID, shows one channel's members. */
export function Channels(): ReactNode {
  const [, id] = useRoute();
  const channels = useChannels();
  const chosen = channels.data?.find((channel) => channel.id === id);
  if (chosen) return <ChannelMembers channel={chosen} />;
  const add = (
    <AddButton onClick={() => openDialog("New channel", <NewChannel />)}>New channel</AddButton>
  );
  return (
    <Page title="Channels" lead="Where people talk. Direct messages are not listed." actions={add}>
      <LoadedTable
        label="Channels"
        query={channels}
        rowKey={(channel) => channel.id}
        columns={columns}
        searchText={({ name, about }) => `#${name} ${about}`}
        empty={
          <Empty icon={IconHash} title="No channels yet">
            People need one to talk in.
          </Empty>
        }
      />
      <History />
    </Page>
  );
}

function History(): ReactNode {
  const days = useGet(api.getRetention).data?.days;
  const kept =
    days === undefined
      ? ""
      : `Messages are kept ${keptFor(days)}, unless a channel says otherwise.`;
  return (
    <Section title="History" lead={kept}>
      <Group gap="xs">
        <Button variant="default" onClick={() => openDialog("Retention", <SetRetention />)}>
          Set retention
        </Button>
        <Button variant="default" onClick={() => openDialog("Delete a message", <DeleteMessage />)}>
          Delete a message
        </Button>
      </Group>
    </Section>
  );
}

function OwnRetention({ channel }: { channel: string }): ReactNode {
  const days = ownDays(useGet(api.getRetention).data, channel);
  if (days === undefined) return null;
  return <Badge variant="default">{days === 0 ? "For ever" : count(days, "day")}</Badge>;
}

function ChannelMenu({ channel: { id, name, archived } }: { channel: Channel }): ReactNode {
  const setArchived = (value: boolean): Promise<unknown> =>
    api.setArchived({ channel: id, archived: value });
  const restore = useAction(() => setArchived(false));
  const archive = (): void =>
    confirm({
      title: `Archive #${name}?`,
      body: "Its messages stay readable, but nobody can post. You can bring it back later.",
      submit: "Archive channel",
      consequences: consequencesOf(api.setArchived, { channel: id, archived: true }),
      action: () => setArchived(true),
    });
  const remove = (): void =>
    confirm({
      title: `Delete #${name}?`,
      body:
        "Nobody can read its messages any more, and its webhooks stop. " +
        "Its files are deleted, unless a message elsewhere shows them.",
      submit: "Delete channel",
      danger: true,
      action: () => api.deleteChannel({ channel: id }),
    });
  return (
    <RowMenu of={`#${name}`}>
      <Menu.Item onClick={() => navigate(`channels/${id}`)}>Show members</Menu.Item>
      <CopyItem label="Id" value={id} />
      <Menu.Item onClick={() => openDialog(`Retention in #${name}`, <SetRetention channel={id} />)}>
        Retention…
      </Menu.Item>
      <Menu.Item onClick={() => openExport(`Export #${name}`, { channel: id, format: "md" })}>
        Export…
      </Menu.Item>
      <Menu.Item onClick={archived ? () => restore.mutate() : archive}>
        {archived ? "Unarchive" : "Archive…"}
      </Menu.Item>
      <DangerItem onClick={remove}>Delete…</DangerItem>
    </RowMenu>
  );
}

function NewChannel(): ReactNode {
  const form = useForm({ initialValues: { name: "", about: "", private: false } });
  const create = async (): Promise<void> => {
    const channel = await api.createChannel(form.values);
    // Nobody can find a private channel until they are added, so that comes next.
    if (channel.private) navigate(`channels/${channel.id}`);
  };
  return (
    <ActionForm submit="Create channel" action={create}>
      <TextInput
        label="Name"
        leftSection={<IconHash size={16} />}
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <TextInput label="What it is for (optional)" {...form.getInputProps("about")} />
      <Switch
        label="Private"
        description="Only those who are added can find it and read it."
        {...form.getInputProps("private", { type: "checkbox" })}
      />
    </ActionForm>
  );
}
