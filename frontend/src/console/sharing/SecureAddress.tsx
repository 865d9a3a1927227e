import { Button, Group, Loader, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { State } from "../api/generated";
import { CopyField } from "../ui/copy";
import { Notice } from "../ui/states";

/** The address that Tailscale or a domain gives, and the step that it waits for. */
export function SecureAddress({ label, state }: { label: string; state: State }): ReactNode {
  return (
    <Stack gap="xs" aria-live="polite">
      {state.ready && <CopyField label={label} value={state.url} />}
      {(state.step || !state.ready) && <Step step={state.step} />}
    </Stack>
  );
}

function Step({ step }: { step: State["step"] }): ReactNode {
  if (!step?.fix) {
    return (
      <Group gap="xs">
        <Loader size="xs" />
        <Text size="sm">{step?.cause ?? "Starting."}</Text>
      </Group>
    );
  }

  const button = step.link && (
    <Button size="xs" component="a" href={step.link}>
      {step.label}
    </Button>
  );
  return (
    <Notice action={button}>
      {step.cause} {step.fix}
    </Notice>
  );
}
