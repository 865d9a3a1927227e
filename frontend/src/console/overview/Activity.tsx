import { Badge, Group, Text } from "@mantine/core";
import { IconPlayerPause, IconPlayerPlay, IconUsers } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Activity as ActivityData, api, type Online } from "../api/generated";
import { useGet } from "../api/hooks";
import { useStatus } from "../api/status";
import { usePause } from "../people/pause";
import { ActionButton, SmallButton } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { count } from "../ui/format";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Panel, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { SmallPrint } from "../ui/text";
import { TrafficChart } from "./TrafficChart";

/** The last hour's traffic, and who is online. */
export function Activity(): ReactNode {
  return (
    <Loaded query={useGet(api.getActivity, 5)}>
      {(report) => (
        <>
          <Panel title="Messages in the last hour">
            <TrafficChart people={report.by_people} agents={report.by_agents} />
          </Panel>
          <WhoIsOnline {...report} />
        </>
      )}
    </Loaded>
  );
}

function WhoIsOnline({ people, agents, online, agents_paused }: ActivityData): ReactNode {
  const Glyph = agents_paused ? IconPlayerPlay : IconPlayerPause;
  const humans = people === 1 ? "1 person" : `${people.toLocaleString("en")} people`;
  const everyone = people + agents > 0 && `${humans} and ${count(agents, "agent")}.`;
  const columns: Column<Online>[] = [
    { title: "Who", cell: (key) => <KeyLabel {...key} /> },
    {
      title: "Type",
      width: 88,
      cell: ({ agent, paused }) => (
        <Group gap={4}>
          <Badge color={agent ? "honey" : "gray"}>{agent ? "Agent" : "Person"}</Badge>
          {(paused || (agent && agents_paused)) && <Badge color="red">Paused</Badge>}
        </Group>
      ),
    },
    {
      title: "Messages",
      width: 112,
      cell: (key) => (
        <>
          <Text size="sm">{key.last_minute} a minute</Text>
          <SmallPrint>{key.last_hour.toLocaleString("en")} this hour</SmallPrint>
        </>
      ),
    },
    {
      width: 104,
      // An agent that is paused with all the others has nothing of its own to switch.
      cell: (key) => (key.paused || !(key.agent && agents_paused)) && <PauseButton {...key} />,
    },
  ];
  return (
    <Section
      title="Online"
      lead={online.length < people + agents ? `${everyone} These are the busiest.` : everyone}
      actions={
        <ActionButton
          size="xs"
          variant="default"
          leftSection={<Glyph size={14} />}
          action={() => api.changeSettings({ "agents-paused": !agents_paused })}
        >
          {agents_paused ? "Resume all agents" : "Pause all agents"}
        </ActionButton>
      }
    >
      <DataTable
        label="Online"
        rows={online}
        rowKey={(key) => key.pubkey}
        columns={columns}
        searchText={personText}
        empty={
          <Empty icon={IconUsers} title="Nobody is online">
            People and agents show here while they are connected or writing.
          </Empty>
        }
      />
    </Section>
  );
}

function PauseButton(key: Online): ReactNode {
  const { verb, toggle } = usePause(key);
  if (key.pubkey === useStatus().host_pubkey) return null;
  return (
    <SmallButton
      aria-label={`${verb} ${nameOf(key)}`}
      loading={toggle.isPending}
      onClick={() => toggle.mutate()}
    >
      {verb}
    </SmallButton>
  );
}
