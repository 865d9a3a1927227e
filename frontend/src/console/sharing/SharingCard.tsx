import { Anchor, Button, Card, Divider, NativeSelect, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Sharing } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { Labelled, SettingByName } from "../settings/SettingRow";
import { Loaded } from "../ui/states";
import { NetworkSwitch } from "./NetworkSwitch";
import { isLoopback, share, thisNetwork, useSharing } from "./sharing";

/** The switch that shares the relay on this network, and what follows from it. */
export function SharingCard(): ReactNode {
  return (
    <Card component="section" aria-label="Sharing">
      <Loaded query={useSharing()}>
        {(sharing) => (
          <Stack gap="sm">
            <Here sharing={sharing} />
            {sharing.shared && <WhileShared sharing={sharing} />}
          </Stack>
        )}
      </Loaded>
    </Card>
  );
}

function Here({ sharing }: { sharing: Sharing }): ReactNode {
  const label = "Share on this network";
  const here = thisNetwork(sharing);
  const decline = useAction((network: string) => share(network, false));
  return (
    <Labelled label={label} help={describe(sharing)}>
      {sharing.asking && here && (
        <Button size="xs" variant="default" flex="none" onClick={() => decline.mutate(here.id)}>
          Not here
        </Button>
      )}
      <NetworkSwitch
        label={label}
        network={here?.id}
        shared={here?.shared ?? false}
        everywhere={sharing.everywhere}
      />
    </Labelled>
  );
}

function describe(sharing: Sharing): string {
  const here = thisNetwork(sharing);
  if (!here) return "This computer is on no network. Join a Wi-Fi network or plug in a cable.";
  if (here.problem) return here.problem;
  const place = `${here.address} on ${here.interface}`;
  if (sharing.everywhere) return `Shared on every network, by --lan or Settings. Here: ${place}.`;
  if (here.shared && here.unknown) {
    return `Others reach it at ${place}, until this computer leaves or sleeps, or Skep restarts.`;
  }
  if (here.shared) return `Others reach it at ${place}. On a new network Skep asks first.`;
  if (sharing.listens_widely) return "The setting “Listen on” lets others connect even while off.";
  if (here.unknown) return "Skep cannot tell which network this is. Turn this on if you trust it.";
  if (sharing.asking) return "This network is new, so Skep is waiting for your answer.";
  return "Lets other computers on this Wi-Fi or cable connect. It is remembered for each network.";
}

function WhileShared({ sharing }: { sharing: Sharing }): ReactNode {
  return (
    <>
      {!sharing.encrypted && (
        <Text size="xs" c="dimmed">
          Traffic on this network is not encrypted, so others on it could read messages. Buzz’s
          phone app takes only wss:// on a public name: for that,{" "}
          <Anchor inherit underline="always" href="#/settings/anywhere">
            reach it from anywhere
          </Anchor>
          .
        </Text>
      )}
      <Divider />
      <AddressInLinks />
      <Divider />
      <SettingByName name="keep-awake" />
    </>
  );
}

function AddressInLinks(): ReactNode {
  const label = "Address in links";
  const prefer = useAction((url: string) => api.addHost({ url, preferred: true }));
  return (
    <Loaded query={useGet(api.listHosts, 3)}>
      {(addresses) => (
        <Labelled label={label} help="A name keeps working when the number changes.">
          <NativeSelect
            w={260}
            aria-label={label}
            data={addresses.map(({ url }) => url).filter((url) => !isLoopback(url))}
            value={prefer.isPending ? prefer.variables : addresses.find((a) => a.preferred)?.url}
            onChange={(event) => prefer.mutate(event.currentTarget.value)}
          />
        </Labelled>
      )}
    </Loaded>
  );
}
