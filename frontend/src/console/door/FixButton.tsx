import { Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { call } from "../api/client";
import type { Fix } from "../api/generated";
import { useAction } from "../api/hooks";
import { CopyButton } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";

/** A fix as a button. Its children are further facts for the question that it may ask. */
export function FixButton({ fix, children }: { fix: Fix; children?: ReactNode }): ReactNode {
  const { label, command, confirm, method, path, body, screen, link } = fix;
  const apply = async (): Promise<unknown> => method && call(method, path, body);
  const action = useAction(apply);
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
  return method ? (
    <Button
      size="xs"
      variant="default"
      loading={action.isPending}
      onClick={confirm ? ask : () => action.mutate()}
    >
      {label}
    </Button>
  ) : (
    <Button size="xs" variant="default" component="a" href={link || `#/${screen}`}>
      {label}
    </Button>
  );
}
