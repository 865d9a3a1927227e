import { Box, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useStatus, useStatusQuery } from "../api/status";

const states = {
  running: { color: "green.7", words: "Running" },
  starting: { color: "honey.5", words: "Starting" },
  stopped: { color: "red.5", words: "Stopped" },
  silent: { color: "red.5", words: "No contact" },
};

/** The relay's state, as a dot and a word. */
export function StateDot(): ReactNode {
  const { state } = useStatus();
  const { color, words } = states[useStatusQuery().error ? "silent" : state];
  return (
    <Group gap={8} wrap="nowrap">
      <Box w={8} h={8} bg={color} bdrs="xl" />
      <Text size="sm" c="dimmed">
        {words}
      </Text>
    </Group>
  );
}
