import { Tabs } from "@mantine/core";
import type { ComponentType, ReactNode } from "react";
import { AddAgentButton } from "../agents/AddAgent";
import { Agents } from "../agents/Agents";
import { Feedback } from "../moderation/Feedback";
import { Reports } from "../moderation/Reports";
import { Restrictions } from "../moderation/Restrictions";
import { navigate, useRoute } from "../route";
import { ImportSlackButton, SlackPeople } from "../slack/SlackPeople";
import { Page } from "../ui/Page";
import { Allowlist } from "./Allowlist";
import { AddMemberButton, Members } from "./Members";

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
  const MainButton = shown?.button ?? AddMemberButton;
  return (
    <Page title="People" actions={<MainButton />}>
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
