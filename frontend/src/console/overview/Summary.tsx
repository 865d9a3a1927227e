import { Badge, Box, Button, Card, Group, Stack, Title } from "@mantine/core";
import { IconLock, IconLockOpen } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { isLoopback } from "../../shared/browser";
import { api, type Host } from "../api/generated";
import { useGet } from "../api/hooks";
import { useStatus, useStatusQuery } from "../api/status";
import { CommunityIcon } from "../settings/Identity";
import { CopyField } from "../ui/copy";
import { count } from "../ui/format";
import { Dimmed, SmallPrint } from "../ui/text";

function whoCanReach(shared: boolean, hosts: Host[]): string {
  if (shared) return "Other computers can reach it.";

  const outside = hosts.find(({ url }) => !isLoopback(url));
  if (!outside) return "Only this computer can reach it.";
  return `Only this computer can reach it, unless a proxy or tunnel here forwards ${outside.host}.`;
}

/** The community, who can reach it and who gets in, and its address. */
export function Summary(): ReactNode {
  const { name, open, who_gets_in, url, shared, members } = useStatus();
  const { isError } = useStatusQuery();
  const Lock = open ? IconLockOpen : IconLock;
  const hosts = useGet(api.listHosts).data ?? [];
  return (
    <Card>
      <Stack>
        <Group wrap="nowrap">
          <CommunityIcon size={52} />
          <Box flex={1} miw={0}>
            <Title order={2} size="h4">
              {isError ? `No contact with ${name}` : `${name} is running`}
            </Title>
            <Dimmed>
              {whoCanReach(shared, hosts)}
              <br />
              {who_gets_in}
            </Dimmed>
          </Box>
          <Stack gap={4} align="center" flex="none">
            <Badge size="lg" color={open ? "honey" : "green"} leftSection={<Lock size={14} />}>
              {open ? "Open" : "Private"}
            </Badge>
            <SmallPrint>{count(members, "member")}</SmallPrint>
          </Stack>
        </Group>
        <Group wrap="nowrap" align="flex-end" gap="xs">
          <Box flex={1} miw={0}>
            <CopyField
              label="Relay address"
              hint="In Buzz Desktop, members paste it under “Join a community”."
              value={url}
            />
          </Box>
          <Button
            variant="default"
            component="a"
            href={`buzz://connect?relay=${encodeURIComponent(url)}`}
          >
            Open in Buzz
          </Button>
        </Group>
      </Stack>
    </Card>
  );
}
