import { Card, Divider, NativeSelect, Stack, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { isLoopback } from "../../shared/browser";
import { api, type Sharing } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { Labelled, SettingByName } from "../settings/SettingRow";
import { SmallButton } from "../ui/buttons";
import { Loaded, Notice } from "../ui/states";
import { useChoose } from "./choose";
import { NetworkSwitch } from "./NetworkSwitch";
import { ReachChoice } from "./ReachChoice";
import { SecureAddress } from "./SecureAddress";
import { type Audience, share, thisNetwork, useSharing } from "./sharing";

/** The choice of who can reach the relay, and what follows from it. */
export function SharingCard(): ReactNode {
  return (
    <Card component="section" aria-label="Sharing">
      <Loaded query={useSharing()}>
        {(sharing) => (
          <Stack gap="sm">
            <Choice sharing={sharing} />
            {sharing.reach === "anywhere" && <FromAnywhere sharing={sharing} />}
            <Here sharing={sharing} />
            {sharing.reach !== "computer" && !isLoopback(sharing.url) && <WhileShared />}
          </Stack>
        )}
      </Loaded>
    </Card>
  );
}

function Choice({ sharing }: { sharing: Sharing }): ReactNode {
  const { choose, pending } = useChoose(sharing);
  const { tailnet_only } = sharing;
  return (
    <ReachChoice
      value={pending?.reach ?? sharing.reach}
      onChange={(reach) => choose({ reach, tailnet_only, network: thisNetwork(sharing)?.id })}
      instead={exceptions(sharing)}
    />
  );
}

/** What is true of a choice where a setting makes it differ from the usual. */
function exceptions(sharing: Sharing): Partial<Record<Audience, string>> {
  const unread = "can reach it, and nobody on the way can read the traffic.";
  const instead: Partial<Record<Audience, string>> = {};
  if (sharing.reach === "computer" && !isLoopback(sharing.url)) {
    instead.computer = `Others can still reach Skep through your proxy or tunnel at ${sharing.url}.`;
  }
  if (sharing.encrypted) instead.network = `People on this Wi-Fi or cable ${unread}`;
  if (sharing.tailnet_only) instead.anywhere = `The devices of your tailnet ${unread}`;
  if (sharing.domain) instead.anywhere = `Anyone on the internet ${unread}`;
  return instead;
}

function FromAnywhere({ sharing }: { sharing: Sharing }): ReactNode {
  const { choose, pending } = useChoose(sharing);
  const label = "Only my tailnet";
  return (
    <>
      {sharing.domain && <SecureAddress label="Your domain" state={sharing.domain} />}
      {sharing.tailscale && (
        <>
          <SecureAddress label="Secure address" state={sharing.tailscale} />
          <Divider />
          <Labelled label={label} help="Others then need Tailscale, and a place in your tailnet.">
            <Switch
              size="md"
              aria-label={label}
              checked={pending?.tailnet_only ?? sharing.tailnet_only}
              onChange={(event) =>
                choose({ reach: "anywhere", tailnet_only: event.currentTarget.checked })
              }
            />
          </Labelled>
        </>
      )}
    </>
  );
}

/** How things stand on this network. Beside a secure address, that is a switch of its own. */
function Here({ sharing }: { sharing: Sharing }): ReactNode {
  const here = thisNetwork(sharing);
  const decline = useAction((network: string) => share(network, false));
  const notHere = sharing.asking && here && (
    <SmallButton flex="none" onClick={() => decline.mutate(here.id)}>
      Not here
    </SmallButton>
  );

  if (sharing.reach === "anywhere") {
    const label = "On this network too";
    const help = describe(sharing) || "It works with no internet, but is not encrypted.";
    return (
      <>
        <Divider />
        <Labelled label={label} help={help}>
          {notHere}
          <NetworkSwitch
            label={label}
            network={here?.id}
            shared={here?.shared ?? false}
            everywhere={sharing.everywhere}
          />
        </Labelled>
      </>
    );
  }

  const text = describe(sharing);
  if (notHere) return <Notice action={notHere}>{text}</Notice>;
  return text && <Text size="sm">{text}</Text>;
}

function describe(sharing: Sharing): string {
  const here = thisNetwork(sharing);
  if (!here) return "This computer is on no network. Join a Wi-Fi network or plug in a cable.";
  if (here.problem) return here.problem;

  if (here.shared) {
    const risk = sharing.encrypted ? "" : " Traffic there is not encrypted.";
    return `Others reach it at ${here.address} on ${here.interface}${howLong(sharing)}${risk}`;
  }

  if (sharing.listens_widely) return "The setting “Listen on” lets other computers connect.";
  if (!sharing.asking) return "";
  if (here.unknown) return "Skep cannot tell which network this is. Share on it if you trust it.";
  return "This network is new, so Skep is waiting for your answer.";
}

function howLong(sharing: Sharing): string {
  if (sharing.everywhere) return ", and on every other network, by --lan or Settings.";
  if (thisNetwork(sharing)?.unknown) {
    return ", until this computer leaves or sleeps, or Skep restarts.";
  }
  return ". On a new network Skep asks first.";
}

function WhileShared(): ReactNode {
  return (
    <>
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
