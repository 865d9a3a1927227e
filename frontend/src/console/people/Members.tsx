import { Badge, Group, Menu, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Member } from "../api/generated";
import { ExportPersonItem } from "../backup/Export";
import { RejoinLinkItem } from "../chat/RejoinLink";
import { RestrictItems } from "../moderation/Restrictions";
import { CopyItem } from "../ui/copy";
import { type Column, RowMenu } from "../ui/DataTable";
import { openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { KeyLabel, nameOf } from "../ui/keys";
import { PagedTable } from "../ui/PagedTable";
import { Time } from "../ui/Time";
import { EraseFormerButton, EraseItem } from "./Erase";
import { isRestricted } from "./member";
import { PauseItem } from "./pause";
import { RemoveMember } from "./RemoveMember";
import { ChangeRole, TakeOwnershipItem } from "./roles";
import { ScopesItem } from "./Scopes";
import { StateBadge } from "./StateBadge";

const roleColors = { owner: "honey", admin: "honey", member: "gray", guest: "green" };

const columns: Column<Member>[] = [
  { title: "Member", cell: (member) => <KeyLabel {...member} /> },
  {
    title: "Role",
    width: 176,
    cell: ({ role, scopes, state }) => (
      <Group gap={4}>
        <Badge color={roleColors[role]}>{capital(role)}</Badge>
        {scopes && <Badge variant="default">Limited</Badge>}
        <StateBadge state={state} />
      </Group>
    ),
  },
  {
    title: "Joined",
    width: 124,
    cell: (member) => (
      <Text size="sm" c="dimmed">
        <Time at={member.created_at} />
      </Text>
    ),
  },
  { cell: (member) => <MemberMenu member={member} /> },
];

/** The roster. */
export function Members(): ReactNode {
  return (
    <>
      <PagedTable
        label="Members"
        endpoint={api.pageMembers}
        input={{}}
        rowKey={(member) => member.pubkey}
        columns={columns}
        mayLapse={isRestricted}
      />
      <EraseFormerButton />
    </>
  );
}

function MemberMenu({ member }: { member: Member }): ReactNode {
  const name = nameOf(member);
  const ordinary = !member.host && member.role !== "owner";
  return (
    <RowMenu of={name}>
      <CopyItem label="Public key" value={member.npub} />
      <ExportPersonItem person={member} />
      {member.host && member.role !== "owner" && <TakeOwnershipItem host={member} />}
      {!member.host && <ScopesItem person={member} />}
      {!member.host && <PauseItem {...member} />}
      {ordinary && (
        <>
          <Menu.Item onClick={() => openDialog(`Role of ${name}`, <ChangeRole member={member} />)}>
            Change role…
          </Menu.Item>
          <RejoinLinkItem member={member} />
          <Menu.Divider />
          <RestrictItems person={member} />
          <Menu.Item
            color="red"
            onClick={() => openDialog(`Remove ${name}?`, <RemoveMember member={member} />)}
          >
            Remove…
          </Menu.Item>
          <EraseItem person={member} />
        </>
      )}
    </RowMenu>
  );
}
