import { Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { useAction } from "../api/hooks";
import { CopyButton } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";

/** The way out of a finding or a refusal: a call, a screen, or only a command. */
export interface Fix {
  label: string;
  command: string;
  /** What will follow. If there is such a text, the button asks first. */
  confirm: string;
  method: "POST" | "PUT" | "PATCH" | "DELETE" | "";
  path: string;
  body: unknown;
  screen: string;
}

const calls = { POST: api.post, PUT: api.put, PATCH: api.patch, DELETE: api.delete };

/** A fix as a button. Its children are further facts for the question that it may ask. */
export function FixButton({ fix, children }: { fix: Fix; children?: ReactNode }): ReactNode {
  const { label, command, confirm, method, path, body, screen } = fix;
  const apply = async (): Promise<unknown> => method && calls[method](path, body ?? {});
  const action = useAction(apply);
  const ask = (): void =>
    openDialog(
      `${label}?`,
      <ActionForm submit={label} action={apply}>
        <Text size="sm">{confirm}</Text>
        {children}
      </ActionForm>,
    );
  if (!method && !screen) return <CopyButton label={`Command: ${command}`} value={command} />;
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
    <Button size="xs" variant="default" component="a" href={`#/${screen}`}>
      {label}
    </Button>
  );
}
