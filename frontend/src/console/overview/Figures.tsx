import { Card, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useStatus } from "../api/status";
import { useInvites } from "../invites/invite";

/** The community in three numbers. */
export function Figures(): ReactNode {
  const { members, connections } = useStatus();
  const invites = useInvites().data?.filter((invite) => invite.state === "open").length;
  return (
    <Group grow gap="sm">
      <Figure label="Members" value={members} />
      <Figure label="Connections" value={connections} />
      <Figure label="Open invites" value={invites} />
    </Group>
  );
}

function Figure({ label, value }: { label: string; value?: number }): ReactNode {
  return (
    <Card py="sm">
      <Text size="sm" c="dimmed">
        {label}
      </Text>
      <Text fz={26} fw={650} lh={1.2}>
        {value?.toLocaleString("en") ?? "–"}
      </Text>
    </Card>
  );
}
