import { ScrollArea, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { fromNow } from "./format";

/** Text that matters less than what is beside it. */
export const Dimmed = Text.withProps({ size: "sm", c: "dimmed" });

/** A detail under a line of text. */
export const SmallPrint = Text.withProps({ size: "xs", c: "dimmed" });

/** The first line of a row or card. */
export const Emphasized = Text.withProps({ size: "sm", fw: 550 });

/** What a member wrote, as plain text with its line breaks. A long one scrolls. */
export function Quoted({ children }: { children: string }): ReactNode {
  return (
    <ScrollArea.Autosize mah={160} type="auto" viewportProps={{ tabIndex: 0 }}>
      <Text size="sm" dir="auto" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {children}
      </Text>
    </ScrollArea.Autosize>
  );
}

/** Unix seconds as a distance from now, with the exact time on hover. */
export function Time({ at }: { at: number }): ReactNode {
  const date = new Date(at * 1000);
  return (
    <time
      dateTime={date.toISOString()}
      title={date.toLocaleString()}
      style={{ whiteSpace: "nowrap" }}
    >
      {fromNow(at)}
    </time>
  );
}
