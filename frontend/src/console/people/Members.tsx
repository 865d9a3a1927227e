import { Badge, Group, Menu } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api, type Member } from "../api/generated";
import { ExportPersonItem } from "../backup/Export";
import { RejoinLinkItem } from "../chat/RejoinLink";
import { RestrictItems } from "../moderation/Restrictions";
import { AddButton, DangerItem } from "../ui/buttons";
import { withConsequences } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { type Column, RowMenu, timeColumn } from "../ui/DataTable";
import { ActionForm, openDialog } from "../ui/dialogs";
import { capital } from "../ui/format";
import { KeyInput, KeyLabel, nameOf } from "../ui/keys";
import { PagedTable } from "../ui/PagedTable";
import { EraseFormerButton, EraseItem } from "./Erase";
import { isRestricted, StateBadge } from "./member";
import { PauseItem } from "./pause";
import { RemoveMember } from "./RemoveMember";
import { ChangeRole, RoleChoice, TakeOwnershipItem } from "./roles";
import { ScopesItem } from "./Scopes";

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
  timeColumn("Joined", 124, (member) => member.created_at),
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
          <DangerItem
            onClick={() => openDialog(`Remove ${name}?`, <RemoveMember member={member} />)}
          >
            Remove…
          </DangerItem>
          <EraseItem person={member} />
        </>
      )}
    </RowMenu>
  );
}

/** The form that admits a key without an invite. */
function AddMember(): ReactNode {
  const form = useForm({ initialValues: { key: "", role: "member" } });
  return (
    <ActionForm submit="Add member" {...withConsequences(api.addMember, form.values)}>
      <KeyInput
        description="They find it in their app's profile. If they have none, send an invite instead."
        required
        data-autofocus
        {...form.getInputProps("key")}
      />
      <RoleChoice
        roles={["guest", "member", "admin"]}
        value={form.values.role}
        onChange={(role) => form.setFieldValue("role", role)}
      />
    </ActionForm>
  );
}

/** Opens the dialog that adds a member. */
export function AddMemberButton(): ReactNode {
  return (
    <AddButton onClick={() => openDialog("Add a member", <AddMember />)}>Add member</AddButton>
  );
}
