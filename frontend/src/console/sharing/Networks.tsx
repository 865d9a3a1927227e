import { Divider, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Sharing } from "../api/generated";
import { Labelled } from "../settings/SettingRow";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/states";
import { NetworkSwitch } from "./NetworkSwitch";
import { useSharing } from "./sharing";

/** A switch for each network that this computer is on, or that was answered for. */
export function Networks(): ReactNode {
  return (
    <Panel title="Networks" lead="Where the relay is shared. Skep knows a network by its router.">
      <Loaded query={useSharing()}>{(sharing) => <Switches sharing={sharing} />}</Loaded>
    </Panel>
  );
}

function Switches({ sharing }: { sharing: Sharing }): ReactNode {
  const { networks, remembered, everywhere } = sharing;
  const present = networks.map(({ id, shared, virtual, problem, ...place }) => ({
    id,
    shared,
    label: `${place.address} on ${place.interface}`,
    help: problem || (virtual ? "A VPN, or a bridge to containers or virtual machines." : id),
  }));
  const away = Object.entries(remembered)
    .filter(([id]) => !networks.some((network) => network.id === id))
    .map(([id, shared]) => ({ id, shared, label: id, help: "This computer is not on it now." }));
  const rows = [...present, ...away];
  if (rows.length === 0) return <Text size="sm">This computer is on no network.</Text>;
  return rows.map(({ id, shared, label, help }, index) => (
    <Fragment key={label}>
      {index > 0 && <Divider />}
      <Labelled label={label} help={help}>
        <NetworkSwitch
          label={`Share at ${label}`}
          network={id}
          shared={shared}
          everywhere={everywhere}
        />
      </Labelled>
    </Fragment>
  ));
}
