import { Badge, Button, Menu, NativeSelect } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconArrowLeft } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Channel, type ChannelMember } from "../api/generated";
import { useAction, useList } from "../api/hooks";
import { MemberSelect } from "../people/MemberSelect";
import { AddButton, DangerItem } from "../ui/buttons";
import { consequencesOf, withConsequences } from "../ui/consequences";
import { type Column, LoadedTable, RowMenu } from "../ui/DataTable";
import { ActionForm, confirm, confirmConsequences, openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Notice } from "../ui/states";

const roles = ["member", "admin", "owner", "guest", "bot"];

/** Who is in a channel, and in what role. */
export function ChannelMembers({ channel }: { channel: Channel }): ReactNode {
  const members = useList(api.listChannelMembers, { channel: channel.id });
  const columns: Column<ChannelMember>[] = [
    { title: "Member", cell: (member) => <KeyLabel {...member} /> },
    {
      title: "Role",
      width: 120,
      cell: ({ role }) => (
        <Badge color={["owner", "admin"].includes(role) ? "honey" : "gray"}>{capital(role)}</Badge>
      ),
    },
    { cell: (member) => !channel.archived && <MemberMenu channel={channel.id} member={member} /> },
  ];
  const form = (
    <AddToChannel channel={channel.id} present={members.data?.map((m) => m.pubkey) ?? []} />
  );
  const actions = (
    <>
      <Button
        component="a"
        href="#/channels"
        variant="default"
        leftSection={<IconArrowLeft size={16} />}
      >
        Back
      </Button>
      <AddButton
        disabled={channel.archived}
        onClick={() => openDialog(`Add to #${channel.name}`, form)}
      >
        Add member
      </AddButton>
    </>
  );
  return (
    <Page title={`#${channel.name}`} lead={channel.about} actions={actions}>
      {channel.archived && (
        <Notice tone="info">Unarchive this channel to change its members.</Notice>
      )}
      <LoadedTable
        label="Members"
        query={members}
        rowKey={(member) => member.pubkey}
        columns={columns}
        searchText={personText}
      />
    </Page>
  );
}

function MemberMenu({ channel, member }: { channel: string; member: ChannelMember }): ReactNode {
  const key = member.pubkey;
  const setRole = useAction((role: string) =>
    confirmConsequences({
      title: `Make ${nameOf(member)} ${role}?`,
      submit: `Make ${role}`,
      ...withConsequences(api.addToChannel, { channel, key, role }),
    }),
  );
  const remove = (): void =>
    confirm({
      title: `Remove ${nameOf(member)} from the channel?`,
      body: "They stay in the community. If the channel is open, they can join it again.",
      submit: "Remove from channel",
      danger: true,
      ...withConsequences(api.removeFromChannel, { channel, key }),
    });
  return (
    <RowMenu of={nameOf(member)}>
      {roles
        .filter((role) => role !== member.role)
        .map((role) => (
          <Menu.Item key={role} onClick={() => setRole.mutate(role)}>
            Make {role}
          </Menu.Item>
        ))}
      <Menu.Divider />
      <DangerItem onClick={remove}>Remove…</DangerItem>
    </RowMenu>
  );
}

function AddToChannel({ channel, present }: { channel: string; present: string[] }): ReactNode {
  const form = useForm({ initialValues: { key: null, role: "member" } });
  const { key, role } = form.values;
  const membership = { channel, key: key ?? "", role };
  return (
    <ActionForm
      submit="Add to channel"
      consequences={key ? consequencesOf(api.addToChannel, membership) : undefined}
      action={() => api.addToChannel(membership)}
    >
      <MemberSelect
        label="Member"
        required
        data-autofocus
        except={present}
        {...form.getInputProps("key")}
      />
      <NativeSelect
        label="Role"
        data={roles.map((value) => ({ value, label: capital(value) }))}
        {...form.getInputProps("role")}
      />
    </ActionForm>
  );
}
