import { ScrollArea, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** What a member wrote, as plain text with its line breaks. A long one scrolls. */
export function Said({ children }: { children: string }): ReactNode {
  return (
    <ScrollArea.Autosize mah={160} type="auto" viewportProps={{ tabIndex: 0 }}>
      <Text size="sm" dir="auto" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {children}
      </Text>
    </ScrollArea.Autosize>
  );
}
