import { MultiSelect, Tabs, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { shortNpub } from "../../shared/keys";
import { type AddedAgent, api } from "../api/generated";
import { useMembers } from "../people/member";
import { OfferToShare } from "../sharing/InviteReach";
import { AddButton } from "../ui/buttons";
import { CopyField, SecretPanel } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";
import { defaultTerms, TermsFields } from "./TermsFields";

/** Opens the dialog that makes an agent. */
export function AddAgentButton(): ReactNode {
  return (
    <AddButton onClick={() => openDialog("Add an agent", <AddAgent />, 640)}>Add agent</AddButton>
  );
}

function AddAgent(): ReactNode {
  const form = useForm({
    initialValues: { name: "", terms: defaultTerms, audience: [] as string[] },
  });
  const { name, terms, audience } = form.values;
  const add = (): Promise<AddedAgent> =>
    api.addAgent({ name, ...terms, respond_to: audience.join(",") });
  return (
    <ActionForm
      submit="Add agent"
      action={add}
      result={(credentials) => <CredentialsPanel {...credentials} />}
    >
      <OfferToShare what="the agent" />
      <TextInput
        label="Name"
        description="People call it with @ and this name."
        required
        autoComplete="off"
        data-autofocus
        {...form.getInputProps("name")}
      />
      <TermsFields value={terms} onChange={(next) => form.setFieldValue("terms", next)} />
      <AudienceField value={audience} onChange={(next) => form.setFieldValue("audience", next)} />
    </ActionForm>
  );
}

interface AudienceProps {
  value: string[];
  onChange: (keys: string[]) => void;
}

/** Picks whom an agent answers. */
export function AudienceField({ value, onChange }: AudienceProps): ReactNode {
  const members = (useMembers().data ?? []).filter((member) => !member.host);
  return (
    <MultiSelect
      label="Answers"
      description="For skep agent run and Buzz’s harness. Both also answer this computer’s other agents."
      placeholder={value.length === 0 ? "The owner and admins" : undefined}
      searchable
      hidePickedOptions
      limit={25}
      data={members.map((m) => ({ value: m.pubkey, label: `${m.name} ${shortNpub(m.pubkey)}` }))}
      value={value}
      onChange={onChange}
    />
  );
}

/** Shows an agent's new key, once. */
export function CredentialsPanel({ shell, mcp }: AddedAgent): ReactNode {
  return (
    <SecretPanel what="one of these">
      <Tabs defaultValue="shell">
        <Tabs.List mb="sm">
          <Tabs.Tab value="shell">Shell or Buzz’s harness</Tabs.Tab>
          <Tabs.Tab value="mcp">MCP client</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="shell">
          <CopyField
            label="Variables"
            hint="Paste them into a shell, then run skep agent run, skep send or buzz-acp."
            value={shell}
          />
        </Tabs.Panel>
        <Tabs.Panel value="mcp">
          <CopyField
            label="Configuration"
            hint="If skep is not on that client’s PATH, put its full path in “command”."
            value={mcp}
          />
        </Tabs.Panel>
      </Tabs>
    </SecretPanel>
  );
}
