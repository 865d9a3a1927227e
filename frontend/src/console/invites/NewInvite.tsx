import {
  Checkbox,
  NativeSelect,
  NumberInput,
  SegmentedControl,
  SimpleGrid,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { defaultTerms, TermsFields } from "../agents/TermsFields";
import { api, type Minted } from "../api/generated";
import { ChannelsSelect } from "../channels/selects";
import { LinkByNumber, OfferToShare } from "../sharing/InviteReach";
import { AddButton } from "../ui/buttons";
import { CopyField, SecretPanel } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";
import { count, fromNow } from "../ui/format";
import { QRLink } from "../ui/QRLink";
import { Dimmed } from "../ui/text";

const hour = 3600;
const day = 24 * hour;
const lifetimes = [
  { label: "1 hour", value: `${hour}` },
  ...[1, 3, 7, 30].map((days) => ({ label: count(days, "day"), value: `${days * day}` })),
];

/** Opens the dialog that mints an invite. */
export function NewInviteButton(): ReactNode {
  return (
    <AddButton onClick={() => openDialog("New invite", <NewInvite />, 640)}>New invite</AddButton>
  );
}

function NewInvite(): ReactNode {
  const form = useForm({
    initialValues: {
      who: "Members",
      label: "",
      lifetime: `${3 * day}`,
      audience: "one",
      uses: 10,
      approval: false,
      channels: [] as string[],
      terms: defaultTerms,
    },
  });
  const { who, label, lifetime, audience, uses, approval, channels, terms } = form.values;
  const agents = who === "Agents";
  const guest = who === "Guests";
  const mint = (): Promise<Minted> =>
    api.createInvite({
      label,
      ttl_secs: Number(lifetime),
      max_uses: { one: 1, several: Number(uses) }[audience] ?? null,
      needs_approval: approval,
      guest,
      channels: agents ? [] : channels,
      agent: agents ? terms : null,
    });
  return (
    <ActionForm
      submit="Create invite"
      action={mint}
      result={(minted) => (agents ? <JoinCommand {...minted} /> : <InviteLink {...minted} />)}
    >
      <SegmentedControl
        aria-label="For"
        data={["Members", "Guests", "Agents"]}
        {...form.getInputProps("who")}
      />
      <OfferToShare what={agents ? "the command" : "the link"} />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <TextInput
          label="Label"
          placeholder="A note to yourself"
          data-autofocus
          {...form.getInputProps("label")}
        />
        <NativeSelect label="Expires after" data={lifetimes} {...form.getInputProps("lifetime")} />
        <NativeSelect
          label="Admits"
          data={[
            { value: "one", label: agents ? "One agent" : "One person" },
            { value: "several", label: agents ? "Several agents" : "Several people" },
            { value: "anyone", label: "Any number" },
          ]}
          {...form.getInputProps("audience")}
        />
        {audience === "several" && (
          <NumberInput
            label="How many"
            min={1}
            max={10000}
            required
            {...form.getInputProps("uses")}
          />
        )}
      </SimpleGrid>
      <Checkbox
        label="Needs my approval"
        description="Newcomers leave a name and wait for you, so a forwarded link lets nobody in."
        {...form.getInputProps("approval", { type: "checkbox" })}
      />
      {agents ? (
        <TermsFields value={terms} onChange={(next) => form.setFieldValue("terms", next)} />
      ) : (
        <ChannelsSelect
          description={
            guest
              ? "A guest sees only the channels that they are put in, and the people there."
              : "Where they start. With none, the chat puts them in #general."
          }
          {...form.getInputProps("channels")}
        />
      )}
    </ActionForm>
  );
}

function InviteLink({ url, expires_at, max_uses }: Minted): ReactNode {
  const audience = max_uses === 1 ? "one person" : `${max_uses ?? "any number of"} people`;
  return (
    <SecretPanel what="the link">
      <QRLink label="Invite link" url={url}>
        It admits {audience} and expires {fromNow(expires_at)}.
      </QRLink>
      <LinkByNumber link={url} />
    </SecretPanel>
  );
}

function JoinCommand({ url, expires_at, max_uses }: Minted): ReactNode {
  return (
    <SecretPanel what="the command">
      <CopyField
        label="Command"
        hint="Run it on the agent’s machine. It makes the key there, and prints the variables to use."
        value={`skep join ${url}`}
      />
      <Dimmed>
        It admits {max_uses ? count(max_uses, "agent") : "any number of agents"} and expires{" "}
        {fromNow(expires_at)}. Add --name to choose what people call one.
      </Dimmed>
    </SecretPanel>
  );
}
