import { MultiSelect, type MultiSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useChannels } from "./channel";

/** Picks some of the channels that are in use, by id. */
export function ChannelsSelect(props: MultiSelectProps): ReactNode {
  const channels = (useChannels().data ?? []).filter((c) => !c.archived);
  return (
    <MultiSelect
      label="Channels"
      searchable
      hidePickedOptions
      data={channels.map((c) => ({ value: c.id, label: `#${c.name}` }))}
      {...props}
    />
  );
}
