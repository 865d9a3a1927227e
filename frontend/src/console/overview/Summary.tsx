import { Badge, Box, Button, Card, Group, Stack, Text, Title } from "@mantine/core";
import { IconLock, IconLockOpen } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useStatus, useStatusQuery } from "../api/status";
import { CommunityIcon } from "../settings/Identity";
import { isLoopback } from "../sharing/sharing";
import { CopyField } from "../ui/copy";
import { count } from "../ui/format";

/** The community, who can reach it and who gets in, and its address. */
export function Summary(): ReactNode {
  const { name, open, agents_via_owner, url, shared, members } = useStatus();
  const { isError } = useStatusQuery();
  const Lock = open ? IconLockOpen : IconLock;
  const reach = shared || !isLoopback(url) ? "Other computers" : "Only this computer";
  const access = open
    ? "Anyone who does can read and write."
    : `Only members${agents_via_owner ? " and their agents" : ""} get in.`;
  return (
    <Card>
      <Stack>
        <Group wrap="nowrap">
          <CommunityIcon size={52} />
          <Box flex={1} miw={0}>
            <Title order={2} size="h4">
              {name} is {isError ? "not answering" : "running"}
            </Title>
            <Text size="sm" c="dimmed">
              {reach} can reach it.
              <br />
              {access}
            </Text>
          </Box>
          <Stack gap={4} align="center" flex="none">
            <Badge size="lg" color={open ? "honey" : "green"} leftSection={<Lock size={14} />}>
              {open ? "Open" : "Private"}
            </Badge>
            <Text size="xs" c="dimmed">
              {count(members, "member")}
            </Text>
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
