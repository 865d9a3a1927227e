import { Badge, Button, Menu, NativeSelect } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconArrowLeft, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Channel, type ChannelMember } from "../api/generated";
import { useAction, useList } from "../api/hooks";
import { MemberSelect } from "../people/MemberSelect";
import { consequencesOf } from "../ui/consequences";
import { type Column, DataTable, RowMenu } from "../ui/DataTable";
import { ActionForm, confirm, confirmConsequences, openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Loaded, Notice } from "../ui/states";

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
      <Button
        leftSection={<IconPlus size={16} />}
        disabled={channel.archived}
        onClick={() => openDialog(`Add to #${channel.name}`, form)}
      >
        Add member
      </Button>
    </>
  );
  return (
    <Page title={`#${channel.name}`} lead={channel.about} actions={actions}>
      {channel.archived && (
        <Notice tone="info">Unarchive this channel to change its members.</Notice>
      )}
      <Loaded query={members}>
        {(rows) => (
          <DataTable
            label="Members"
            rows={rows}
            rowKey={(member) => member.pubkey}
            columns={columns}
            searchText={personText}
          />
        )}
      </Loaded>
    </Page>
  );
}

function MemberMenu({ channel, member }: { channel: string; member: ChannelMember }): ReactNode {
  const key = member.pubkey;
  const setRole = useAction((role: string) =>
    confirmConsequences({
      title: `Make ${nameOf(member)} ${role}?`,
      submit: `Make ${role}`,
      consequences: consequencesOf(api.addToChannel, { channel, key, role }),
      action: () => api.addToChannel({ channel, key, role }),
    }),
  );
  const remove = (): void =>
    confirm({
      title: `Remove ${nameOf(member)} from the channel?`,
      body: "They stay in the community. If the channel is open, they can join it again.",
      submit: "Remove from channel",
      danger: true,
      consequences: consequencesOf(api.removeFromChannel, { channel, key }),
      action: () => api.removeFromChannel({ channel, key }),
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
      <Menu.Item color="red" onClick={remove}>
        Remove…
      </Menu.Item>
    </RowMenu>
  );
}

function AddToChannel({ channel, present }: { channel: string; present: string[] }): ReactNode {
  const form = useForm({ initialValues: { key: null, role: "member" } });
  const { key, role } = form.values;
  const seat = { channel, key: key ?? "", role };
  return (
    <ActionForm
      submit="Add to channel"
      consequences={key ? consequencesOf(api.addToChannel, seat) : undefined}
      action={() => api.addToChannel(seat)}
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
