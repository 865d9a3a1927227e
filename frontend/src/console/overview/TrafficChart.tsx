import { ColorSwatch, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { count } from "../ui/format";
import { SmallPrint } from "../ui/text";

interface Props {
  /** The messages of each minute, ending with the present one. */
  people: number[];
  agents: number[];
}

const height = 64;
const colors = { people: "var(--mantine-color-blue-6)", agents: "var(--mantine-color-honey-6)" };
const sum = (counts: number[]): number => counts.reduce((total, n) => total + n, 0);

/** A bar for each minute, with agents' messages on top of people's. */
export function TrafficChart({ people, agents }: Props): ReactNode {
  const totals = people.map((n, minute) => n + (agents[minute] ?? 0));
  const peak = Math.max(...totals);
  const bars = (counts: number[]): string =>
    counts.map((n, x) => `M${x + 0.5} ${height}v${(-n * height) / (peak || 1)}`).join("");
  return (
    <Stack gap={6}>
      <Group gap="md">
        <Legend color={colors.people}>{sum(people).toLocaleString("en")} by people</Legend>
        <Legend color={colors.agents}>{sum(agents).toLocaleString("en")} by agents</Legend>
        <SmallPrint ml="auto">
          {peak > 0 ? `Peak: ${peak.toLocaleString("en")} a minute` : "All quiet"}
        </SmallPrint>
      </Group>
      <svg
        role="img"
        aria-label={`${count(sum(totals), "message")} in the last hour`}
        viewBox={`0 0 ${totals.length} ${height}`}
        preserveAspectRatio="none"
        width="100%"
        height={height}
        strokeWidth={0.75}
        style={{ borderBottom: "1px solid var(--mantine-color-default-border)" }}
      >
        <path d={bars(totals)} stroke={colors.agents} />
        <path d={bars(people)} stroke={colors.people} />
      </svg>
      <Group justify="space-between" c="dimmed" fz="xs">
        <span>An hour ago</span>
        <span>Now</span>
      </Group>
    </Stack>
  );
}

function Legend({ color, children }: { color: string; children: ReactNode }): ReactNode {
  return (
    <Group gap={6}>
      <ColorSwatch color={color} size={10} withShadow={false} />
      <Text size="sm">{children}</Text>
    </Group>
  );
}
