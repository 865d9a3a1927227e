import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { consequencesOf } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { KeyInput } from "../ui/keys";
import { RoleChoice } from "./roles";

/** The form that admits a key without an invite. */
export function AddMember(): ReactNode {
  const form = useForm({ initialValues: { key: "", role: "member" } });
  return (
    <ActionForm
      submit="Add member"
      consequences={consequencesOf(api.addMember, form.values)}
      action={() => api.addMember(form.values)}
    >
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
