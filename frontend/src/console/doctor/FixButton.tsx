import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { Fix } from "../api/generated";
import { ActionButton, SmallButton } from "../ui/buttons";
import { CopyButton } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";

/** A fix as a button. Its children are further facts for the question that it may ask. */
export function FixButton({ fix, children }: { fix: Fix; children?: ReactNode }): ReactNode {
  const { label, command, confirm, method, path, body, screen, link } = fix;
  const apply = (): Promise<unknown> => call(method, path, body);
  const ask = (): void =>
    openDialog(
      `${label}?`,
      <ActionForm submit={label} action={apply}>
        <Text size="sm">{confirm}</Text>
        {children}
      </ActionForm>,
    );
  if (!method && !screen && !link) {
    return <CopyButton label={`Command: ${command}`} value={command} />;
  }
  if (!method) {
    return (
      <SmallButton component="a" href={link || `#/${screen}`}>
        {label}
      </SmallButton>
    );
  }
  if (confirm) return <SmallButton onClick={ask}>{label}</SmallButton>;
  return (
    <ActionButton size="xs" variant="default" action={apply}>
      {label}
    </ActionButton>
  );
}
