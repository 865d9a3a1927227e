import { Button, Card, Group, Loader, Stack, Text } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction } from "../api/hooks";
import { useStatus } from "../api/status";
import { SettingByName } from "../settings/SettingRow";
import { ActionButton } from "../ui/buttons";
import { sentence } from "../ui/format";
import { Page } from "../ui/Page";
import { Notice } from "../ui/states";
import { Dimmed } from "../ui/text";

/** Says why the relay is not running, and offers the way out. */
export function Stopped(): ReactNode {
  const { state, problem } = useStatus();
  const retry = useAction(() => api.retry());

  if (state === "starting") {
    return (
      <Page
        title="Starting the relay"
        lead="If your keychain asks to be unlocked, Skep waits for it."
      >
        <Loader role="status" aria-label="Starting" />
      </Page>
    );
  }
  return (
    <Page title="The relay is not running" lead="Nobody can connect until it starts.">
      {problem && <Notice tone="error">{sentence(problem.message)}</Notice>}
      <Card>
        <Stack>
          {problem && <Text size="sm">{sentence(problem.fix)}</Text>}
          {problem?.kind === "port_taken" && <SettingByName name="listen" />}
          <Group>
            <Button
              leftSection={<IconRefresh size={16} />}
              loading={retry.isPending}
              onClick={() => retry.mutate()}
            >
              Try again
            </Button>
            {problem?.kind === "database_damaged" && (
              <ActionButton variant="default" action={() => api.repair()}>
                Repair
              </ActionButton>
            )}
            {(problem?.kind === "database_damaged" || problem?.kind === "keychain") && (
              <Button variant="default" component="a" href="#/backup">
                Backups and snapshots
              </Button>
            )}
            {retry.isSuccess && <Dimmed role="status">It still could not start.</Dimmed>}
          </Group>
        </Stack>
      </Card>
    </Page>
  );
}
