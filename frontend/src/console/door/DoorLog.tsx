import { Badge, Box, Button, Card, Divider, Group, Stack, Text } from "@mantine/core";
import { IconDoor } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import { Fragment, type ReactNode, useState } from "react";
import { shortNpub } from "../../shared/keys";
import { api, type Refusal, type Refusals } from "../api/generated";
import { useGet } from "../api/hooks";
import { FixButton } from "../doctor/FixButton";
import { SmallButton } from "../ui/buttons";
import { confirm } from "../ui/dialogs";
import { Facts } from "../ui/Facts";
import { count } from "../ui/format";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded, Notice } from "../ui/states";
import { Emphasized, SmallPrint, Time } from "../ui/text";

/** Who was turned away, the real reason, and the fix. */
export function DoorLog(): ReactNode {
  const log = useDoorLog();
  const clear = (
    <Button variant="default" disabled={!log.data?.length} onClick={askToClear}>
      Clear
    </Button>
  );
  return (
    <Page
      title="Door log"
      lead="Who was turned away since the relay started, and the real reason."
      actions={clear}
    >
      <Loaded query={log}>
        {(groups) =>
          groups.length > 0 ? (
            groups.map((group) => <Cause key={group.cause} {...group} />)
          ) : (
            <Empty icon={IconDoor} title="Nobody was turned away">
              If someone cannot get in and does not show here, they are not reaching this computer:
              check the address that they use, sharing and the firewall.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function askToClear(): void {
  confirm({
    title: "Clear the door log?",
    body: "Whoever is turned away again will show again.",
    submit: "Clear",
    danger: true,
    action: () => api.clearDoorLog(),
  });
}

const shownAtFirst = 3;

function Cause({ title, advice, entries }: Refusals): ReactNode {
  const [all, showAll] = useState(false);
  // By first sight, so that a caller who keeps trying moves no button under the pointer.
  const newest = entries.toSorted((a, b) => b.first_at - a.first_at || id(a).localeCompare(id(b)));
  const shown = all ? newest : newest.slice(0, shownAtFirst);
  return (
    <Section title={title} lead={advice}>
      <Card py="sm">
        <Stack gap="sm">
          {shown.map((entry, index) => (
            <Fragment key={id(entry)}>
              {index > 0 && <Divider />}
              <Entry {...entry} />
            </Fragment>
          ))}
          {shown.length < entries.length && (
            <SmallButton onClick={() => showAll(true)}>Show all {entries.length}</SmallButton>
          )}
        </Stack>
      </Card>
    </Section>
  );
}

function id({ who, address, origin, detail, first_at }: Refusal): string {
  return [who?.pubkey, address, origin, first_at, detail].join(" ");
}

function Entry(entry: Refusal): ReactNode {
  const { who, address, origin, detail, last_at, cured, fix } = entry;
  return (
    <Group wrap="nowrap">
      <Box flex={1} miw={0}>
        <Emphasized truncate>
          {who?.name && <bdi>{who.name} </bdi>}
          {who ? shortNpub(who.pubkey) : "Someone"} at {address}
        </Emphasized>
        <Text size="sm">{detail}</Text>
        {entry.now && <Text size="sm">Still refused: {entry.now}</Text>}
        <SmallPrint truncate>
          {entry.count === 1 ? "Once," : `${count(entry.count, "time")}, the last`}{" "}
          <Time at={last_at} />
          {origin && ` · from the page ${origin}`}
        </SmallPrint>
      </Box>
      <Box flex="none">
        {cured && <Badge color="green">Fixed</Badge>}
        {fix && (
          <FixButton fix={fix}>
            <Caller {...entry} />
          </FixButton>
        )}
      </Box>
    </Group>
  );
}

/** All that is known of a caller, for the operator to judge before they grant anything. */
function Caller({ who, address, origin }: Refusal): ReactNode {
  const facts = {
    Key: who?.npub ?? "None was proved",
    Address: address,
    Origin: origin || "None: not a web page",
  };
  return (
    <>
      <Facts facts={facts} labelWidth={70} />
      <Notice>
        Anyone who can reach the relay can put a line in this log, and so can any web page open on
        this computer. Go on only if you know who this is.
      </Notice>
    </>
  );
}

/** Points from the Overview to those who have just been turned away, and still would be. */
export function TurnedAwayNotice(): ReactNode {
  const since = Date.now() / 1000 - 15 * 60;
  const fresh = (entry: Refusal): boolean => !entry.cured && entry.last_at > since;
  const titles = (useDoorLog().data ?? []).filter((g) => g.entries.some(fresh)).map((g) => g.title);
  const open = (
    <SmallButton component="a" href="#/door">
      Open door log
    </SmallButton>
  );
  return (
    titles.length > 0 && (
      <Notice tone="info" action={open}>
        Turned away in the last 15 minutes: {titles.join(", ").toLowerCase()}.
      </Notice>
    )
  );
}

/** The door log by cause, the latest first. */
function useDoorLog(): UseQueryResult<Refusals[]> {
  return useGet(api.getDoorLog, 5);
}
