import { Badge, Button, Card, Code, Group, Stack, Text, Textarea } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconWebhook } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, type Call, type Workflow } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { confirmConsequences } from "../ui/dialogs";
import { useDraft } from "../ui/draft";
import { capital, count } from "../ui/format";
import { Empty, Loaded, Notice } from "../ui/states";
import { Emphasized, SmallPrint, Time } from "../ui/text";

const wrapped = { whiteSpace: "pre-wrap", overflowWrap: "anywhere" } as const;

/** A webhook's last calls, and a template to try on them and to save. */
export function Calls({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, template, yaml } = workflow;
  const { draft, changed, edit, discard } = useDraft(`template:${id}`, { text: template });
  const [text] = useDebouncedValue(draft.text, 300);
  const preview = useQuery({
    queryKey: ["preview", id, text],
    queryFn: () => api.previewTemplate({ id, text }),
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
    gcTime: 0,
  });
  const save = async (): Promise<void> => {
    const next = await api.previewTemplate({ id, text: draft.text });
    const input = { id, yaml: next.yaml, replaces: yaml };
    await confirmConsequences({
      title: `Save ${name}?`,
      submit: "Save",
      consequences: consequencesOf(api.editWorkflow, input),
      action: () => api.editWorkflow(input).then(discard),
    });
  };

  return (
    <Stack gap="xs">
      <Textarea
        label="Message"
        description="Each call below shows what this makes of it. {{trigger.a.b}} is a field of the body."
        placeholder="{{payload.summary}}"
        autosize
        spellCheck={false}
        value={draft.text}
        onChange={(event) => edit({ text: event.currentTarget.value })}
      />
      {changed && template && (
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={discard}>
            Discard
          </Button>
          <ActionButton action={save}>Save</ActionButton>
        </Group>
      )}
      <Loaded query={preview}>
        {({ calls }) =>
          calls.length === 0 ? (
            <Empty icon={IconWebhook} title="No calls yet">
              A call with a wrong secret is not kept here, but in the door log.
            </Empty>
          ) : (
            calls.map((call, nth) => <CallCard key={call.run_id || nth} call={call} />)
          )
        }
      </Loaded>
    </Stack>
  );
}

function CallCard({ call }: { call: Call }): ReactNode {
  const [open, setOpen] = useState(false);
  const fault = call.problem || call.error;
  return (
    <Card component="article" py="sm">
      <Stack gap={6}>
        <Group justify="space-between" wrap="nowrap">
          <Emphasized style={wrapped}>
            {call.sender || "A caller"}, <Time at={call.at} />
          </Emphasized>
          <Badge color={call.error ? "red" : "green"} style={{ flexShrink: 0 }}>
            {call.error ? "Refused" : "Accepted"}
          </Badge>
        </Group>
        {call.message && (
          <Text size="sm" style={wrapped}>
            {call.message}
          </Text>
        )}
        {fault && <Notice tone="info">{capital(fault)}</Notice>}
        {call.body ? (
          <details onToggle={(event) => setOpen(event.currentTarget.open)}>
            <SmallPrint component="summary" style={{ cursor: "pointer" }}>
              Body, {count(call.size, "byte")}
            </SmallPrint>
            {open && (
              <Code block mt={6} style={wrapped}>
                {JSON.stringify(JSON.parse(call.body), null, 2)}
              </Code>
            )}
          </details>
        ) : (
          call.size > 0 && (
            <SmallPrint>Its body, of {count(call.size, "byte")}, was not kept.</SmallPrint>
          )
        )}
      </Stack>
    </Card>
  );
}
