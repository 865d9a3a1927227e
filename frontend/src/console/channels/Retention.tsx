import { NumberInput, Radio, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, type Retention } from "../api/generated";
import { useGet } from "../api/hooks";
import { withConsequences } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { count } from "../ui/format";
import { Loaded } from "../ui/states";

/** A retention in words that follow "kept". */
export function keptFor(days: number): string {
  return days === 0 ? "for ever" : `for ${count(days, "day")}`;
}

/** A channel's own retention, if it has one. */
export function ownDays(retention: Retention | undefined, channel: string): number | undefined {
  return retention?.channels.find(({ id }) => id === channel)?.days;
}

/** The form that sets the retention of a channel or, without one, of the community. */
export function SetRetention({ channel = "" }: { channel?: string }): ReactNode {
  return (
    <Loaded query={useGet(api.getRetention)}>
      {(retention) => <RetentionForm channel={channel} retention={retention} />}
    </Loaded>
  );
}

function choiceOf(days: number | undefined): string {
  if (days === undefined) return "community";
  return days === 0 ? "ever" : "days";
}

function RetentionForm(props: { channel: string; retention: Retention }): ReactNode {
  const { channel, retention } = props;
  const present = channel ? ownDays(retention, channel) : retention.days;
  const [choice, setChoice] = useState(choiceOf(present));
  const [days, setDays] = useState<string | number>(present || 365);
  const change = { channel, days: { ever: 0, days: Number(days) }[choice] };
  return (
    <ActionForm
      submit="Set retention"
      danger={choice === "days"}
      {...withConsequences(api.setRetention, change)}
    >
      <Radio.Group label="Keep messages and their files" value={choice} onChange={setChoice}>
        <Stack gap="xs" mt="xs">
          {channel && (
            <Radio value="community" label={`As the community does: ${keptFor(retention.days)}`} />
          )}
          <Radio value="ever" label="For ever" />
          <Radio value="days" label="For a number of days" />
        </Stack>
      </Radio.Group>
      {choice === "days" && (
        <NumberInput label="Days" required min={1} value={days} onChange={setDays} />
      )}
    </ActionForm>
  );
}
