import { Badge, Box, Button, Card, Group, Stack, Text, Title } from "@mantine/core";
import { IconLock, IconLockOpen } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useStatus, useStatusQuery } from "../api/status";
import { CommunityIcon } from "../settings/Identity";
import { CopyField } from "../ui/copy";

/** The community, who gets in, and its address. */
export function Summary(): ReactNode {
  const { name, open, agents_via_owner, url } = useStatus();
  const { isError } = useStatusQuery();
  const Lock = open ? IconLockOpen : IconLock;
  const members = agents_via_owner ? "members and their agents" : "members";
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
              {open ? "Anyone who can reach it can read and write." : `Only ${members} get in.`}
            </Text>
          </Box>
          <Badge size="lg" color={open ? "honey" : "green"} leftSection={<Lock size={14} />}>
            {open ? "Open" : "Private"}
          </Badge>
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
