import { Card, Menu, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Person, type Restriction } from "../api/generated";
import { useList } from "../api/hooks";
import { SmallButton } from "../ui/buttons";
import { withConsequences } from "../ui/consequences";
import { type Column, LoadedTable } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { KeyInput, KeyLabel, nameOf, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Dimmed, Time } from "../ui/text";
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
    <SmallButton onClick={() => openDialog(`${verb} a key`, <Impose sanction={sanction} />)}>
      {verb} a key
    </SmallButton>
  );
  return (
    <Section title={list} actions={add}>
      <LoadedTable
        label={list}
        query={useRestricted(sanction)}
        rowKey={(row) => row.pubkey}
        columns={columns(sanction)}
        searchText={(row) => `${personText(row)} ${row.reason}`}
        empty={
          <Card>
            <Dimmed>Nobody is {state.toLowerCase()}.</Dimmed>
          </Card>
        }
      />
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
      cell: ({ until }) => <Dimmed>{until ? <Time at={until} /> : "Never"}</Dimmed>,
    },
    { width: 80, cell: (row) => <SmallButton onClick={() => lift(row)}>Lift</SmallButton> },
  ];
}

function Impose({ sanction, person }: { sanction: Sanction; person?: Person }): ReactNode {
  const [key, setKey] = useInputState(person?.pubkey ?? "");
  const penalty = usePenalty(sanction, "them");
  return (
    <ActionForm
      danger
      submit={words[sanction].verb}
      {...withConsequences(calls[sanction].add, { key, ...penalty.body })}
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
