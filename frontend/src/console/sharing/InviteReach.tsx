/** What a dialog says about who can reach the address that it hands out. */

import type { ReactNode } from "react";
import { isLoopback } from "../../shared/browser";
import { ActionButton } from "../ui/buttons";
import { CopyField } from "../ui/copy";
import { capital } from "../ui/format";
import { Notice } from "../ui/states";
import { share, thisNetwork, useSharing } from "./sharing";

/** Before minting: offers to share, if what is made would work only on this computer. */
export function OfferToShare({ what }: { what: string }): ReactNode {
  const sharing = useSharing().data;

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
    <ActionButton size="xs" action={() => share(here.id, true)}>
      Share on this network
    </ActionButton>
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
