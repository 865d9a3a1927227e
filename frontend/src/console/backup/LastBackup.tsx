import { Button, Card, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Backups } from "../api/generated";
import { useAction } from "../api/hooks";
import { useStatus } from "../api/status";
import { ProgressBar } from "../ui/progress";
import { Dimmed, Emphasized, Time } from "../ui/text";
import { openAutoBackups } from "./AutoBackups";
import { useBackups } from "./backup";
import { openBackUp } from "./forms";

/** Says how old the newest good backup is, and offers the next. */
export function LastBackup(): ReactNode {
  const running = useStatus().state === "running";
  const { data } = useBackups();
  const backUpNow = useAction(() => api.autoBackUpNow());
  if (!data) return null;

  const { auto, unavailable } = data;
  const { title, detail } = describe(data);
  const isFirst = !auto.off && !auto.failure && auto.backups.length === 0;
  return (
    <Card component="section" aria-label="Last backup">
      <Stack gap="xs">
        <Group justify="space-between">
          <Stack gap={0} flex="1 1 220px" miw={0}>
            <Emphasized>{title}</Emphasized>
            <Dimmed style={{ overflowWrap: "anywhere" }}>{detail}</Dimmed>
          </Stack>
          {running && !unavailable && (
            <Group gap="xs">
              {auto.off && (
                <Button variant="light" onClick={openAutoBackups}>
                  Back up automatically
                </Button>
              )}
              <Button
                variant="default"
                loading={backUpNow.isPending}
                onClick={auto.off ? openBackUp : () => backUpNow.mutate()}
              >
                Back up now
              </Button>
            </Group>
          )}
        </Group>
        {(isFirst || backUpNow.isPending) && <ProgressBar />}
      </Stack>
    </Card>
  );
}

function describe({ last, auto, unavailable }: Backups): { title: ReactNode; detail: string } {
  if (unavailable) {
    return {
      title: "Back up with your stores' own tools",
      detail: `${unavailable.message} ${unavailable.fix}`,
    };
  }

  const byHand = last?.damage?.length ? null : last;
  const good = byHand && byHand.made_at > (auto.good?.made_at ?? 0) ? byHand : auto.good;
  const title = good ? (
    <>
      Last good backup: <Time at={good.made_at} />
    </>
  ) : (
    "No good backup yet"
  );

  if (auto.failure) return { title, detail: "Automatic backups are failing." };
  if (!auto.off) return { title, detail: `Automatic backups go to ${auto.folder}` };
  if (!good) return { title, detail: "If this computer is lost, so is the history." };
  return { title, detail: [byteSize(good.size), good.path].filter(Boolean).join(", in ") };
}
