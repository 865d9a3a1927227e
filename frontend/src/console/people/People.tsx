import { Button, Tabs } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ComponentType, ReactNode } from "react";
import { AddAgentButton } from "../agents/AddAgent";
import { Agents } from "../agents/Agents";
import { Feedback } from "../moderation/Feedback";
import { Reports } from "../moderation/Reports";
import { Restrictions } from "../moderation/Restrictions";
import { navigate, useRoute } from "../route";
import { ImportSlackButton, SlackPeople } from "../slack/SlackPeople";
import { openDialog } from "../ui/dialogs";
import { Page } from "../ui/Page";
import { AddMember } from "./AddMember";
import { Allowlist } from "./Allowlist";
import { Members } from "./Members";

interface Tab {
  path: string;
  title: string;
  panel: ComponentType;
  /** The page's button, in place of the one that adds a member. */
  button?: ComponentType;
}

const tabs: Tab[] = [
  { path: "members", title: "Members", panel: Members },
  { path: "agents", title: "Agents", panel: Agents, button: AddAgentButton },
  { path: "allowlist", title: "Allowlist", panel: Allowlist },
  { path: "bans", title: "Bans", panel: Restrictions },
  { path: "reports", title: "Reports", panel: Reports },
  { path: "feedback", title: "Feedback", panel: Feedback },
  { path: "slack", title: "Slack", panel: SlackPeople, button: ImportSlackButton },
];

/** Everyone who gets in, or is kept out, a tab for each kind. */
export function People(): ReactNode {
  const [, path] = useRoute();
  const shown = tabs.find((tab) => tab.path === path);
  const add = (
    <Button
      leftSection={<IconPlus size={16} />}
      onClick={() => openDialog("Add a member", <AddMember />)}
    >
      Add member
    </Button>
  );
  return (
    <Page title="People" actions={shown?.button ? <shown.button /> : add}>
      <Tabs
        value={shown?.path ?? "members"}
        onChange={(next) => navigate(`people/${next}`)}
        keepMounted={false}
      >
        <Tabs.List mb="md">
          {tabs.map((tab) => (
            <Tabs.Tab key={tab.path} value={tab.path} px="sm">
              {tab.title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map((tab) => (
          <Tabs.Panel key={tab.path} value={tab.path}>
            <tab.panel />
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
