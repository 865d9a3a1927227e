import { Badge, Card, Stack } from "@mantine/core";
import { IconRobot } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useGet } from "../api/hooks";
import { SettingByName } from "../settings/SettingRow";
import { CopyItem } from "../ui/copy";
import { type Column, DataTable, RowMenu } from "../ui/DataTable";
import { KeyLabel, nameOf, type Person, personText } from "../ui/keys";
import { Empty, Loaded } from "../ui/states";
import { ScopesItem } from "./Scopes";

/** A key that an owner vouches for. */
export interface Agent extends Person {
  owner: Person;
  /** Whether it is on the roster itself. If not, it gets in only through its owner. */
  member: boolean;
}

const columns: Column<Agent>[] = [
  { title: "Agent", cell: (agent) => <KeyLabel {...agent} /> },
  { title: "Owner", cell: (agent) => <KeyLabel {...agent.owner} /> },
  {
    title: "Gets in",
    width: 104,
    cell: (agent) => <Badge>{agent.member ? "As member" : "Via owner"}</Badge>,
  },
  {
    cell: (agent) => (
      <RowMenu of={nameOf(agent)}>
        <CopyItem label="Public key" value={agent.npub} />
        <ScopesItem person={agent} />
      </RowMenu>
    ),
  },
];

/** The agents that have been here, with their owners. */
export function Agents(): ReactNode {
  return (
    <Stack>
      <Card>
        <SettingByName name="agents-via-owner" />
      </Card>
      <Loaded query={useGet<Agent[]>("/agents")}>
        {(agents) => (
          <DataTable
            label="Agents"
            rows={agents}
            rowKey={(agent) => agent.pubkey}
            columns={columns}
            searchText={(agent) => `${personText(agent)} ${personText(agent.owner)}`}
            empty={
              <Empty icon={IconRobot} title="No agents yet">
                An agent shows here, with its owner, once it has connected.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Stack>
  );
}
