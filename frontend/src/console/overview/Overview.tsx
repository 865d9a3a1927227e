import { Text } from "@mantine/core";
import { npubEncode } from "nostr-tools/nip19";
import type { ReactNode } from "react";
import { useStatus } from "../api/status";
import { LastBackup } from "../backup/LastBackup";
import { OpenChatButton } from "../chat/OpenChat";
import { Attention } from "../doctor/Findings";
import { TurnedAwayNotice } from "../door/DoorLog";
import { NewInviteButton } from "../invites/NewInvite";
import { Waiting } from "../invites/Waiting";
import { OpenReportsNotice } from "../moderation/Reports";
import { SharingCard } from "../sharing/SharingCard";
import { Facts } from "../ui/Facts";
import { fromNow } from "../ui/format";
import { Page, Panel } from "../ui/Page";
import { Activity } from "./Activity";
import { Summary } from "./Summary";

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

/** Where the relay listens and keeps its things. */
function ThisComputer(): ReactNode {
  const status = useStatus();
  const facts = {
    "Listening on": status.listen.join(", "),
    Started: fromNow(status.started_at),
    "Data folder": status.data_dir,
    "Keys kept in": status.key_location,
    "Relay's public key": (
      <Text inherit ff="monospace" fz="xs" lh="20px">
        {npubEncode(status.relay_pubkey)}
      </Text>
    ),
    Version: status.version,
  };
  return (
    <Panel title="This computer">
      <Facts facts={facts} labelWidth={130} />
    </Panel>
  );
}
