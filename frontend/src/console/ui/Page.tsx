import { Box, Card, Group, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Dimmed } from "./text";

interface Props {
  title: string;
  /** One sentence on what this is for. */
  lead?: ReactNode;
  /** Buttons beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen: its heading, then its parts in a column. */
export function Page({ title, lead, actions, children }: Props): ReactNode {
  useDocumentTitle(`${title} · Skep`);
  return (
    <Stack gap="md">
      <div>
        <Group justify="space-between" wrap="nowrap" mih={36}>
          <Title order={1} size="h2" miw={0}>
            {title}
          </Title>
          <Group gap="xs" flex="none">
            {actions}
          </Group>
        </Group>
        {lead && <Dimmed mt={4}>{lead}</Dimmed>}
      </div>
      {children}
    </Stack>
  );
}

/** A titled part of a screen, for content that brings its own card, such as a DataTable. */
export function Section({ title, lead, actions, children }: Props): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs" mt="xs">
      <Group justify="space-between" wrap="nowrap" align="flex-end">
        <Box miw={0}>
          <Title order={2} size="h5">
            {title}
          </Title>
          {lead && <Dimmed>{lead}</Dimmed>}
        </Box>
        <Group gap="xs" flex="none">
          {actions}
        </Group>
      </Group>
      {children}
    </Stack>
  );
}

/** A Section whose content sits on a card. */
export function Panel({ children, ...heading }: Props): ReactNode {
  return (
    <Section {...heading}>
      <Card>
        <Stack>{children}</Stack>
      </Card>
    </Section>
  );
}
