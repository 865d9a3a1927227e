import { Anchor, Button } from "@mantine/core";
import { IconWebhook } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Workflow } from "../api/generated";
import { useGet } from "../api/hooks";
import { useRoute } from "../route";
import { AddButton } from "../ui/buttons";
import { type Column, LoadedTable, Titled } from "../ui/DataTable";
import { openDialog } from "../ui/dialogs";
import { KeyLabel, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Empty } from "../ui/states";
import { Time } from "../ui/text";
import { NewWorkflow } from "./Editor";
import { NewWebhook, secretDialogWidth } from "./NewWebhook";
import { StateBadge, triggerWords, Warnings } from "./state";
import { WorkflowMenu } from "./WorkflowMenu";
import { WorkflowPage } from "./WorkflowPage";

const columns: Column<Workflow>[] = [
  {
    title: "Name",
    cell: (w) => (
      <Titled
        title={
          <Anchor href={`#/webhooks/${w.id}`} inherit>
            {w.name}
          </Anchor>
        }
      >
        {triggerWords[w.trigger]} in #{w.channel_name}
      </Titled>
    ),
  },
  { title: "Owner", width: 195, cell: (w) => <KeyLabel {...w.owner} /> },
  {
    title: "State, last run",
    width: 130,
    cell: (w) => (
      <Titled title={<StateBadge workflow={w} />}>
        {w.last_run_at === null ? "Never run" : <Time at={w.last_run_at} />}
      </Titled>
    ),
  },
  { cell: (w) => <WorkflowMenu workflow={w} /> },
];

/** Webhooks and other workflows: the list, one of them, or the editor for a new one. */
export function Webhooks(): ReactNode {
  const [, id] = useRoute();
  if (id === "new") return <NewWorkflow />;
  return id ? <WorkflowPage key={id} id={id} /> : <WorkflowList />;
}

function WorkflowList(): ReactNode {
  const query = useGet(api.listWorkflows, 3);
  const actions = (
    <>
      <Button variant="default" component="a" href="#/webhooks/new">
        New workflow
      </Button>
      <AddButton onClick={() => openDialog("New webhook", <NewWebhook />, secretDialogWidth)}>
        New webhook
      </AddButton>
    </>
  );
  return (
    <Page
      title="Webhooks"
      lead="A webhook lets a script or a service post to a channel. Workflows made in Buzz are here too."
      actions={actions}
    >
      {query.data?.map((w) => (
        <Warnings key={w.id} workflow={w} inList />
      ))}
      <LoadedTable
        label="Webhooks"
        query={query}
        rowKey={(w) => w.id}
        columns={columns}
        searchText={(w) => `${w.name} #${w.channel_name} ${personText(w.owner)}`}
        empty={
          <Empty icon={IconWebhook} title="No webhooks yet">
            Make one to get a URL and a curl line that posts to a channel.
          </Empty>
        }
      />
    </Page>
  );
}
