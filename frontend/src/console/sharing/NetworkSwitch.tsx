import { Switch } from "@mantine/core";
import type { ReactNode } from "react";
import { useAction } from "../api/hooks";
import { share } from "./sharing";

interface Props {
  label: string;
  /** The network's id. Without one there is nothing to switch. */
  network?: string;
  shared: boolean;
  /** The setting `lan` decides. */
  everywhere: boolean;
}

/** Turns sharing on or off for one network. */
export function NetworkSwitch({ label, network, shared, everywhere }: Props): ReactNode {
  const save = useAction((on: boolean) => share(network ?? "", on));
  return (
    <Switch
      size="md"
      aria-label={label}
      checked={everywhere || (save.isPending ? save.variables : shared)}
      disabled={everywhere || !network}
      onChange={(event) => save.mutate(event.currentTarget.checked)}
    />
  );
}
