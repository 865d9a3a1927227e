import { Badge, Button, Card, Group, Menu, Stack } from "@mantine/core";
import { IconRobot } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Agent, api } from "../api/generated";
import { useAction, useList } from "../api/hooks";
import { isRestricted } from "../people/member";
import { PauseItem } from "../people/pause";
import { ScopesItem } from "../people/Scopes";
import { StateBadge } from "../people/StateBadge";
import { SettingByName } from "../settings/SettingRow";
import { saveSetting, useSettings } from "../settings/setting";
import { consequencesOf } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { type Column, DataTable, RowMenu } from "../ui/DataTable";
import { confirm } from "../ui/dialogs";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Empty, Loaded, Notice } from "../ui/states";
import { BudgetItem } from "./Budget";
import { RekeyItem } from "./Rekey";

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
  return (
    <Stack>
      {useAllPaused() && <AllPaused />}
      <Loaded
        query={useList(api.listAgents, undefined, { mayLapse: (all) => all.some(isRestricted) })}
      >
        {(agents) => (
          <DataTable
            label="Agents"
            rows={agents}
            rowKey={(agent) => agent.pubkey}
            columns={columns}
            searchText={(agent) => `${personText(agent)} ${personText(agent.owner)}`}
            empty={
              <Empty icon={IconRobot} title="No agents yet">
                Add one to get its key for a script, an MCP client or Buzz’s harness. Those that
                members bring show here too.
              </Empty>
            }
          />
        )}
      </Loaded>
      <Card>
        <SettingByName name="agents-via-owner" />
      </Card>
    </Stack>
  );
}

function useAllPaused(): boolean {
  return useSettings().data?.find(({ name }) => name === "agents-paused")?.value === true;
}

function AllPaused(): ReactNode {
  const resume = useAction(() => saveSetting("agents-paused", false));
  const button = (
    <Button size="xs" loading={resume.isPending} onClick={() => resume.mutate()}>
      Resume all agents
    </Button>
  );
  return <Notice action={button}>All agents are paused: they can read, but not write.</Notice>;
}

function AgentMenu({ agent }: { agent: Agent }): ReactNode {
  const allPaused = useAllPaused();
  const remove = (): void =>
    confirm({
      title: `Remove ${nameOf(agent)}?`,
      body: "It is disconnected at once, and no tag or invite lets its key back in. Its messages stay.",
      submit: "Remove agent",
      danger: true,
      consequences: consequencesOf(api.removeAgent, { key: agent.pubkey }),
      action: () => api.removeAgent({ key: agent.pubkey }),
    });
  return (
    <RowMenu of={nameOf(agent)}>
      <CopyItem label="Public key" value={agent.npub} />
      <ScopesItem person={agent} />
      <BudgetItem agent={agent} />
      {!allPaused && <PauseItem {...agent} />}
      <Menu.Divider />
      {agent.hosted && <RekeyItem agent={agent} />}
      <Menu.Item color="red" onClick={remove}>
        Remove…
      </Menu.Item>
    </RowMenu>
  );
}
