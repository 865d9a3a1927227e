import { Group, QRCode, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyField } from "./copy";
import { Dimmed } from "./text";

interface Props {
  label: string;
  url: string;
  /** A line on how far the link goes. */
  children: ReactNode;
}

/** A link to hand over: as a QR code, and as text with a copy button. */
export function QRLink({ label, url, children }: Props): ReactNode {
  return (
    <Group wrap="nowrap" align="flex-start">
      <QRCode
        value={url}
        size={172}
        flex="none"
        bg="white"
        bdrs="md"
        aria-label="QR code of the link"
      />
      <Stack gap="xs" flex={1}>
        <CopyField label={label} value={url} />
        <Dimmed>{children}</Dimmed>
      </Stack>
    </Group>
  );
}
