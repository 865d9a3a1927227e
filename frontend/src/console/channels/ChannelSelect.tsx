import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useChannels } from "./channel";

/** Picks a channel that is not archived. Its value is the channel's id, or "" for none yet. */
export function ChannelSelect(props: NativeSelectProps): ReactNode {
  const { data = [] } = useChannels();
  const options = data
    .filter((c) => !c.archived)
    .map((c) => ({ value: c.id, label: `#${c.name}` }));
  return (
    <NativeSelect label="Channel" data={[{ value: "", label: "Choose…" }, ...options]} {...props} />
  );
}
