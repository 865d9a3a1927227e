import { Alert, Card, EmptyState, Group, Skeleton, Stack, Text } from "@mantine/core";
import {
  type Icon,
  IconAlertCircle,
  IconAlertTriangle,
  IconCircleCheck,
  IconInfoCircle,
} from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { queryClient } from "../api/hooks";
import { SmallButton } from "./buttons";
import { sentence } from "./format";

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, a placeholder until it comes, or its error with a way to try again. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  const gone = query.error instanceof ApiError && query.error.status === 404;
  if (query.data !== undefined && !gone) return children(query.data);
  if (query.error) {
    const retry = (
      // What failed for one part of a screen has mostly failed for all.
      <SmallButton onClick={() => queryClient.invalidateQueries()}>Try again</SmallButton>
    );
    return <Failure error={query.error} action={retry} />;
  }
  return (
    <Stack gap="xs" role="status" aria-label="Loading">
      <Skeleton h={40} />
      <Skeleton h={40} />
      <Skeleton h={40} />
    </Stack>
  );
}

interface EmptyProps {
  icon: Icon;
  title: string;
  /** What would be here, and how to get it. */
  children: ReactNode;
  action?: ReactNode;
}

/** Stands in for an empty list and shows the next step. */
export function Empty({ icon: Glyph, title, children, action }: EmptyProps): ReactNode {
  return (
    <Card py="xl">
      <EmptyState variant="light" size="sm" icon={<Glyph />} title={title} description={children}>
        {action && <EmptyState.Actions>{action}</EmptyState.Actions>}
      </EmptyState>
    </Card>
  );
}

const tones = {
  info: { color: "gray", icon: <IconInfoCircle />, role: "note" },
  fine: { color: "green", icon: <IconCircleCheck />, role: "note" },
  warning: { color: "honey", icon: <IconAlertTriangle />, role: "note" },
  error: { color: "red", icon: <IconAlertCircle />, role: "alert" },
};

interface NoticeProps {
  tone?: keyof typeof tones;
  children: ReactNode;
  /** The button that deals with it. */
  action?: ReactNode;
}

/** Something that the operator should know. */
export function Notice({ tone = "warning", children, action }: NoticeProps): ReactNode {
  return (
    <Alert {...tones[tone]} py="sm" styles={{ wrapper: { alignItems: "center" } }}>
      <Group wrap="nowrap" justify="space-between">
        <Text size="sm" miw={0} style={{ overflowWrap: "anywhere" }}>
          {children}
        </Text>
        {action && <Group flex="none">{action}</Group>}
      </Group>
    </Alert>
  );
}

/** An error's message, or nothing while there is no error. */
export function Failure({ error, action }: { error: Error | null; action?: ReactNode }): ReactNode {
  return (
    error && (
      <Notice tone="error" action={action}>
        {sentence(error.message)}
      </Notice>
    )
  );
}
