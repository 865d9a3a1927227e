import { Text } from "@mantine/core";
import { npubEncode } from "nostr-tools/nip19";
import type { ReactNode } from "react";
import { useStatus } from "../api/status";
import { Facts } from "../ui/Facts";
import { fromNow } from "../ui/format";
import { Panel } from "../ui/Page";

/** Where the relay listens and keeps its things. */
export function ThisComputer(): ReactNode {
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
