import {
  MultiSelect,
  type MultiSelectProps,
  NativeSelect,
  type NativeSelectProps,
} from "@mantine/core";
import type { ReactNode } from "react";
import type { Channel } from "../api/generated";
import { useChannels } from "./channel";

function optionOf({ id, name }: Channel): { value: string; label: string } {
  return { value: id, label: `#${name}` };
}

/** The channels that are not archived. */
export function useActiveChannels(): Channel[] {
  return useChannels().data?.filter(({ archived }) => !archived) ?? [];
}

/** Picks an active channel. Its value is the channel's id, or "" for none yet. */
export function ChannelSelect(props: NativeSelectProps): ReactNode {
  const options = [{ value: "", label: "Choose…" }, ...useActiveChannels().map(optionOf)];
  return <NativeSelect label="Channel" data={options} {...props} />;
}

/** Picks a channel, archived or not, or "" for all. */
export function AnyChannelSelect(props: NativeSelectProps): ReactNode {
  const options = [{ value: "", label: "All" }, ...(useChannels().data ?? []).map(optionOf)];
  return <NativeSelect label="Channel" data={options} {...props} />;
}

/** Picks some of the active channels, by id. */
export function ChannelsSelect(props: MultiSelectProps): ReactNode {
  const options = useActiveChannels().map(optionOf);
  return <MultiSelect label="Channels" searchable hidePickedOptions data={options} {...props} />;
}
