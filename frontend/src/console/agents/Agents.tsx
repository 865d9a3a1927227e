import { Badge, Card, Group, Stack } from "@mantine/core";
import { IconRobot } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Agent, api } from "../api/generated";
import { useList } from "../api/hooks";
import { isRestricted, StateBadge } from "../people/member";
import { SettingByName } from "../settings/SettingRow";
import { saveSetting, useSetting } from "../settings/setting";
import { ActionButton } from "../ui/buttons";
import { type Column, LoadedTable } from "../ui/DataTable";
import { KeyLabel, personText } from "../ui/keys";
import { Empty, Notice } from "../ui/states";
import { AgentMenu } from "./AgentMenu";

const columns: Column<Agent>[] = [
  { title: "Agent", cell: (agent) => <KeyLabel {...agent} /> },
  { title: "Owner", cell: (agent) => <KeyLabel {...agent.owner} /> },
  {
    title: "Gets in",
    width: 104,
    cell: (agent) => (
      <Group gap={4}>
        <Badge>{agent.member ? "As member" : "Via owner"}</Badge>
        <StateBadge state={agent.state} />
        {agent.budget && agent.budget.left > 0 && <Badge>{agent.budget.left} left</Badge>}
      </Group>
    ),
  },
  { cell: (agent) => <AgentMenu agent={agent} /> },
];

/** The agents that were made here or have been here, with their owners. */
export function Agents(): ReactNode {
  const agents = useList(api.listAgents, undefined, { mayLapse: (all) => all.some(isRestricted) });
  return (
    <Stack>
      {useSetting("agents-paused")?.value === true && <AllPaused />}
      <LoadedTable
        label="Agents"
        query={agents}
        rowKey={(agent) => agent.pubkey}
        columns={columns}
        searchText={(agent) => `${personText(agent)} ${personText(agent.owner)}`}
        empty={
          <Empty icon={IconRobot} title="No agents yet">
            Add one to get its key for a script, an MCP client or Buzz’s harness. Those that members
            bring show here too.
          </Empty>
        }
      />
      <Card>
        <SettingByName name="agents-via-owner" />
      </Card>
    </Stack>
  );
}

function AllPaused(): ReactNode {
  const resume = (): Promise<void> => saveSetting("agents-paused", false);
  const button = (
    <ActionButton size="xs" action={resume}>
      Resume all agents
    </ActionButton>
  );
  return <Notice action={button}>All agents are paused: they can read, but not write.</Notice>;
}
