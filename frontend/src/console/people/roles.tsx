import { Menu, Radio, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, type Member } from "../api/generated";
import { withConsequences } from "../ui/consequences";
import { ActionForm, confirm } from "../ui/dialogs";
import { capital } from "../ui/format";
import { Notice } from "../ui/states";

const powers: Record<Member["role"], string> = {
  guest: "Sees only the channels that they are in, and the people there.",
  member: "Reads and writes, also in every open channel.",
  admin: "Also invites, removes and moderates members.",
  owner: "Also appoints admins. A community has one owner.",
};

interface RoleChoiceProps {
  roles: Member["role"][];
  value: string;
  onChange: (role: string) => void;
}

/** Picks one of the given roles, and says what each may do. */
export function RoleChoice({ roles, value, onChange }: RoleChoiceProps): ReactNode {
  return (
    <Radio.Group label="Role" value={value} onChange={onChange}>
      <Stack gap="xs" mt={6}>
        {roles.map((role) => (
          <Radio key={role} value={role} label={capital(role)} description={powers[role]} />
        ))}
      </Stack>
    </Radio.Group>
  );
}

/** The form that changes a member's role, or hands them the community. */
export function ChangeRole({ member }: { member: Member }): ReactNode {
  const [role, setRole] = useState<string>(member.role);
  return (
    <ActionForm
      submit="Change role"
      {...withConsequences(api.setRole, { key: member.pubkey, role })}
    >
      <RoleChoice roles={["guest", "member", "admin", "owner"]} value={role} onChange={setRole} />
      {role === "owner" && <Notice>The present owner becomes an admin.</Notice>}
    </ActionForm>
  );
}

/** The menu item that gives the community back to this computer's key. */
export function TakeOwnershipItem({ host }: { host: Member }): ReactNode {
  const ask = (): void =>
    confirm({
      title: "Make this computer the owner?",
      body: "The present owner becomes an admin.",
      submit: "Make owner",
      action: () => api.setRole({ key: host.pubkey, role: "owner" }),
    });
  return <Menu.Item onClick={ask}>Make owner…</Menu.Item>;
}
