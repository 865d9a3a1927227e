/** What a dialog says about who can reach the address that it hands out. */
import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useAction } from "../api/hooks";
import { CopyField } from "../ui/copy";
import { capital } from "../ui/format";
import { Notice } from "../ui/states";
import { isLoopback, share, thisNetwork, useSharing } from "./sharing";

/** Before minting: offers to share, if what is made would work only on this computer. */
export function OfferToShare({ what = "the link" }: { what?: string }): ReactNode {
  const sharing = useSharing().data;
  const turnOn = useAction((network: string) => share(network, true));
  if (!sharing) return null;
  if (!isLoopback(sharing.url))
    return (
      sharing.url.startsWith("http:") && (
        <Notice tone="info">
          {capital(what)} will use {sharing.url}, which is not encrypted.
          {what === "the link" && " Buzz’s phone app cannot use it."}
        </Notice>
      )
    );
  const here = thisNetwork(sharing);
  const button = here && (
    <Button size="xs" loading={turnOn.isPending} onClick={() => turnOn.mutate(here.id)}>
      Share on this network
    </Button>
  );
  return (
    <Notice action={button}>
      {here?.problem || `Skep is not shared, so ${what} will work only on this computer.`}
    </Notice>
  );
}

/** After minting: the same link by number, if it names this computer's .local name. */
export function LinkByNumber({ link }: { link: string }): ReactNode {
  const sharing = useSharing().data;
  const network = sharing?.networks.find((n) => n.shared && !n.virtual && !n.problem);
  if (!network || new URL(link).hostname !== sharing?.name) return null;
  return (
    <CopyField
      label="Link by number"
      hint="For a device that cannot find .local names. It ends when this computer’s number changes."
      value={link.replace(sharing.name, network.address)}
    />
  );
}
