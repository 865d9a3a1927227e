import { Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Audience } from "./sharing";

const choices: { value: Audience; label: string; description: string }[] = [
  {
    value: "computer",
    label: "This computer",
    description: "Nobody else can reach Skep, and no traffic leaves this computer.",
  },
  {
    value: "network",
    label: "This network",
    description: "People on this Wi-Fi or cable can reach it. Others there could read the traffic.",
  },
  {
    value: "anywhere",
    label: "Anywhere",
    description:
      "Anyone on the internet can reach it, and nobody on the way can read the traffic. " +
      "You sign in to Tailscale once. Others need no account.",
  },
];

interface Props {
  value: Audience;
  onChange: (value: Audience) => void;
  /** Descriptions to show in place of the usual ones. */
  instead?: Partial<Record<Audience, string>>;
}

/** The three answers to who can reach the relay. */
export function ReachChoice({ value, onChange, instead }: Props): ReactNode {
  return (
    <Radio.Group label="Who can reach Skep" value={value}>
      <Stack gap="xs" mt="xs">
        {choices.map((choice) => (
          <Radio
            key={choice.value}
            {...choice}
            description={instead?.[choice.value] ?? choice.description}
            onChange={() => onChange(choice.value)}
          />
        ))}
      </Stack>
    </Radio.Group>
  );
}
