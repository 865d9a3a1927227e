import { Anchor, Card, Group, Stack, Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Workflow } from "../api/generated";
import { useGetWith } from "../api/hooks";
import { CopyField } from "../ui/copy";
import { KeyLabel } from "../ui/keys";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Calls } from "./Calls";
import { EditWorkflow, NextTimes } from "./Editor";
import { Runs } from "./Runs";
import { StateBadge, triggerWords, Warnings } from "./state";
import { WorkflowMenu } from "./WorkflowMenu";

/** One workflow, with its recent runs and calls, and its definition. */
export function WorkflowPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useGetWith(api.getWorkflow, { id }, 3)}>
      {(workflow) => <Details workflow={workflow} />}
    </Loaded>
  );
}

function Details({ workflow }: { workflow: Workflow }): ReactNode {
  const { name, trigger, channel_name, owner, url, next_times, timezone, state } = workflow;
  const lead = (
    <>
      {triggerWords[trigger]} in #{channel_name} ·{" "}
      <Anchor href="#/webhooks" inherit underline="always">
        All webhooks
      </Anchor>
    </>
  );
  return (
    <Page title={name} lead={lead} actions={<WorkflowMenu workflow={workflow} />}>
      <Warnings workflow={workflow} />
      <Card>
        <Stack gap="xs">
          <Group justify="space-between" wrap="nowrap">
            <KeyLabel {...owner} />
            <StateBadge workflow={workflow} />
          </Group>
          {url && <CopyField label="URL" value={url} />}
          {trigger === "schedule" && state === "active" && (
            <NextTimes times={next_times} timezone={timezone} />
          )}
        </Stack>
      </Card>
      <Tabs defaultValue="runs" keepMounted={false}>
        <Tabs.List mb="sm">
          <Tabs.Tab value="runs">Recent runs</Tabs.Tab>
          {url && <Tabs.Tab value="calls">Last calls</Tabs.Tab>}
          <Tabs.Tab value="definition">Definition</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="runs">
          <Runs workflow={workflow} />
        </Tabs.Panel>
        <Tabs.Panel value="calls">
          <Calls workflow={workflow} />
        </Tabs.Panel>
        <Tabs.Panel value="definition">
          <EditWorkflow workflow={workflow} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
