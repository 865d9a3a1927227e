import { Badge, Button, Menu, NativeSelect } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconArrowLeft, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { useAction, useGet } from "../api/hooks";
import { MemberSelect } from "../people/MemberSelect";
import { type Column, DataTable, RowMenu } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { KeyLabel, nameOf, type Person, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Loaded, Notice } from "../ui/states";
import type { Channel } from "./channel";

const roles = ["member", "admin", "owner", "guest", "bot"];

interface ChannelMember extends Person {
  role: string;
}

/** Who is in a channel, and in what role. */
export function ChannelMembers({ channel }: { channel: Channel }): ReactNode {
  const path = `/channels/${channel.id}/members`;
  const members = useGet<ChannelMember[]>(path);
  const columns: Column<ChannelMember>[] = [
    { title: "Member", cell: (member) => <KeyLabel {...member} /> },
    {
      title: "Role",
      width: 120,
      cell: ({ role }) => (
        <Badge color={["owner", "admin"].includes(role) ? "honey" : "gray"}>{capital(role)}</Badge>
      ),
    },
    { cell: (member) => !channel.archived && <MemberMenu path={path} member={member} /> },
  ];
  const form = <AddToChannel path={path} present={members.data?.map((m) => m.pubkey) ?? []} />;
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

function MemberMenu({ path, member }: { path: string; member: ChannelMember }): ReactNode {
  const seat = `${path}/${member.pubkey}`;
  const setRole = useAction((role: string) => api.put(seat, { role }));
  const remove = (): void =>
    confirm({
      title: `Remove ${nameOf(member)} from the channel?`,
      body: "They stay in the community. If the channel is open, they can join it again.",
      submit: "Remove from channel",
      danger: true,
      action: () => api.delete(seat),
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

function AddToChannel({ path, present }: { path: string; present: string[] }): ReactNode {
  const form = useForm({ initialValues: { key: null, role: "member" } });
  const { key, role } = form.values;
  return (
    <ActionForm submit="Add to channel" action={() => api.put(`${path}/${key}`, { role })}>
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
