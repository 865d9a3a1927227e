import { Button, Group, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Saved, type Workflow } from "../api/generated";
import { ChannelSelect } from "../channels/selects";
import { navigate } from "../route";
import { ActionButton } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { confirm, confirmConsequences, openDialog } from "../ui/dialogs";
import { useDraft } from "../ui/draft";
import { Page } from "../ui/Page";
import { Notice } from "../ui/states";
import { Dimmed, Emphasized } from "../ui/text";
import { HookSecret, secretDialogWidth } from "./NewWebhook";
import { YamlField } from "./YamlField";

const timezoneHere = Intl.DateTimeFormat().resolvedOptions().timeZone;

const example = `name: Stand-up reminder
trigger:
  on: schedule
  cron: "0 9 * * MON-FRI"
  timezone: ${timezoneHere.includes("/") ? timezoneHere : "UTC"}
steps:
  - id: remind
    action: send_message
    text: Time for the stand-up.
`;

const local = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/** When a schedule fires next, in the schedule's own zone and in this computer's. */
export function NextTimes({ times, timezone }: { times: number[]; timezone: string }): ReactNode {
  const there = new Intl.DateTimeFormat("en-GB", {
    dateStyle: "full",
    timeStyle: "short",
    timeZone: timezone,
  });
  return (
    <div>
      <Emphasized>{times.length > 0 ? "Next runs" : "This schedule never fires."}</Emphasized>
      {times.map((at) => (
        <Dimmed key={at}>
          {there.format(at * 1000)} {timezone} ({local.format(at * 1000)} here)
        </Dimmed>
      ))}
    </div>
  );
}

/** The screen that makes a workflow from YAML. */
export function NewWorkflow(): ReactNode {
  const { draft, edit, discard } = useDraft("workflow", { channel: "", yaml: example });
  const save = async (): Promise<void> => {
    const saved = await api.createWorkflow(draft);
    discard();
    navigate(`webhooks/${saved.id}`);
    showSecret(saved);
  };
  return (
    <Page title="New workflow" lead="A trigger, and steps that run in order.">
      <ChannelSelect
        description="This computer joins the channel, and its members see that."
        value={draft.channel}
        onChange={(event) => edit({ channel: event.currentTarget.value })}
      />
      <CheckedYaml yaml={draft.yaml} onChange={(yaml) => edit({ yaml })} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" component="a" href="#/webhooks" onClick={discard}>
          Cancel
        </Button>
        <ActionButton disabled={!draft.channel} action={save}>
          Create workflow
        </ActionButton>
      </Group>
    </Page>
  );
}

/** The editor of a saved workflow's YAML. */
export function EditWorkflow({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, yaml } = workflow;
  const { draft, changed, outdated, edit, discard } = useDraft(`workflow:${id}`, { yaml });
  const input = { id, yaml: draft.yaml, replaces: yaml };
  const question = {
    title: `Save ${name}?`,
    submit: outdated ? "Overwrite" : "Save",
    consequences: consequencesOf(api.editWorkflow, input),
    action: async () => {
      const saved = await api.editWorkflow(input);
      discard();
      return saved;
    },
  };
  const save = async (): Promise<void> => {
    const body = "Its definition has changed since you began this draft. That change will be lost.";
    if (outdated) confirm({ ...question, body, danger: true, after: showSecret });
    else await confirmConsequences({ ...question, after: showSecret });
  };
  return (
    <Stack gap="sm">
      <CheckedYaml id={id} yaml={draft.yaml} onChange={(yaml) => edit({ yaml })} />
      {outdated && (
        <Notice>
          The definition has changed since you began this draft. Discard the draft to see it.
        </Notice>
      )}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" disabled={!changed} onClick={discard}>
          Discard
        </Button>
        <ActionButton disabled={!changed} action={save}>
          Save
        </ActionButton>
      </Group>
    </Stack>
  );
}

function showSecret(saved: Saved): void {
  if (saved.secret) openDialog("Its URL and secret", <HookSecret {...saved} />, secretDialogWidth);
}

interface CheckedProps {
  /** The workflow whose next definition this is, if there is one. */
  id?: string;
  yaml: string;
  onChange: (yaml: string) => void;
}

function CheckedYaml({ id, ...props }: CheckedProps): ReactNode {
  const [yaml] = useDebouncedValue(props.yaml, 300);
  const { data } = useQuery({
    queryKey: ["check", id, yaml],
    queryFn: () => (id ? api.checkEdit({ id, yaml }) : api.checkWorkflow({ yaml })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <>
      <YamlField {...props} problems={data?.problems ?? []} />
      {data?.trigger === "schedule" && (
        <NextTimes times={data.next_times} timezone={data.timezone} />
      )}
    </>
  );
}
