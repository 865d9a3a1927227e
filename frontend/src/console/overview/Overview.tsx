import type { ReactNode } from "react";
import { LastBackup } from "../backup/LastBackup";
import { OpenChatButton } from "../chat/OpenChat";
import { TurnedAwayNotice } from "../door/DoorLog";
import { Attention } from "../door/Findings";
import { NewInviteButton } from "../invites/NewInvite";
import { Waiting } from "../invites/Waiting";
import { OpenReportsNotice } from "../moderation/Reports";
import { SharingCard } from "../sharing/SharingCard";
import { Page } from "../ui/Page";
import { Activity } from "./Activity";
import { Summary } from "./Summary";
import { ThisComputer } from "./ThisComputer";

/** Says at a glance what needs attention, whether the relay runs and who can reach it. */
export function Overview(): ReactNode {
  return (
    <Page
      title="Overview"
      actions={
        <>
          <OpenChatButton />
          <NewInviteButton />
        </>
      }
    >
      <Waiting />
      <Attention />
      <OpenReportsNotice />
      <TurnedAwayNotice />
      <Summary />
      <SharingCard />
      <Activity />
      <LastBackup />
      <ThisComputer />
    </Page>
  );
}
