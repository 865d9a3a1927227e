import { Button, Card, Menu, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Person, type Restriction } from "../api/generated";
import { useList } from "../api/hooks";
import { consequencesOf } from "../ui/consequences";
import { type Column, DataTable } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { KeyInput, KeyLabel, nameOf, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { effects, type Sanction, usePenalty } from "./penalty";

const words = {
  ban: { list: "Bans", verb: "Ban", state: "Banned" },
  timeout: { list: "Timeouts", verb: "Time out", state: "Timed out" },
};
const sanctions: Sanction[] = ["timeout", "ban"];

const calls = {
  ban: { list: api.listBans, add: api.addBan, remove: api.removeBan },
  timeout: { list: api.listTimeouts, add: api.addTimeout, remove: api.removeTimeout },
};

function useRestricted(sanction: Sanction): UseQueryResult<Restriction[]> {
  return useList(calls[sanction].list, undefined, {
    mayLapse: (all) => all.some(({ until }) => until !== null),
  });
}

/** The bans and timeouts that are in force. */
export function Restrictions(): ReactNode {
  return (
    <Stack>
      <RestrictionList sanction="ban" />
      <RestrictionList sanction="timeout" />
    </Stack>
  );
}

function RestrictionList({ sanction }: { sanction: Sanction }): ReactNode {
  const { list, verb, state } = words[sanction];
  const add = (
    <Button
      size="xs"
      variant="default"
      onClick={() => openDialog(`${verb} a key`, <Impose sanction={sanction} />)}
    >
      {verb} a key
    </Button>
  );
  return (
    <Section title={list} actions={add}>
      <Loaded query={useRestricted(sanction)}>
        {(rows) => (
          <DataTable
            label={list}
            rows={rows}
            rowKey={(row) => row.pubkey}
            columns={columns(sanction)}
            searchText={(row) => `${personText(row)} ${row.reason}`}
            empty={
              <Card>
                <Text size="sm" c="dimmed">
                  Nobody is {state.toLowerCase()}.
                </Text>
              </Card>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}

function columns(sanction: Sanction): Column<Restriction>[] {
  const lift = (row: Restriction): void =>
    confirm({
      title: `Lift the ${sanction} on ${nameOf(row)}?`,
      body: "They get back the rights that they had before.",
      submit: `Lift ${sanction}`,
      action: () => calls[sanction].remove({ key: row.pubkey }),
    });
  return [
    { title: "Key", width: 205, cell: (row) => <KeyLabel {...row} /> },
    {
      title: "Reason",
      cell: ({ reason }) => (
        <Text size="sm" lineClamp={2} title={reason}>
          {reason}
        </Text>
      ),
    },
    {
      title: "Ends",
      width: 124,
      cell: ({ until }) => (
        <Text size="sm" c="dimmed">
          {until ? <Time at={until} /> : "Never"}
        </Text>
      ),
    },
    {
      width: 80,
      cell: (row) => (
        <Button size="xs" variant="default" onClick={() => lift(row)}>
          Lift
        </Button>
      ),
    },
  ];
}

function Impose({ sanction, person }: { sanction: Sanction; person?: Person }): ReactNode {
  const [key, setKey] = useInputState(person?.pubkey ?? "");
  const penalty = usePenalty(sanction, "them");
  return (
    <ActionForm
      danger
      submit={words[sanction].verb}
      consequences={consequencesOf(calls[sanction].add, { key, ...penalty.body })}
      action={() => calls[sanction].add({ key, ...penalty.body })}
    >
      <Text size="sm">{effects[sanction]}</Text>
      {!person && <KeyInput required data-autofocus value={key} onChange={setKey} />}
      {penalty.fields}
    </ActionForm>
  );
}

/** The items of a person's menu that restrict them. */
export function RestrictItems({ person }: { person: Person }): ReactNode {
  return sanctions.map((sanction) => {
    const { verb } = words[sanction];
    const form = <Impose sanction={sanction} person={person} />;
    return (
      <Menu.Item key={sanction} onClick={() => openDialog(`${verb} ${nameOf(person)}?`, form)}>
        {verb}…
      </Menu.Item>
    );
  });
}
