import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Endpoint } from "../api/client";
import { Notice } from "./states";

/** The query for what a call would do besides what it is for. */
export interface Consequences {
  queryKey: unknown[];
  queryFn: () => Promise<string[]>;
}

/** Asks the relay what a call would bring about. A call that it refuses brings nothing about. */
export function consequencesOf<In>(
  endpoint: Endpoint<In, unknown>,
  input: NoInfer<In>,
): Consequences {
  return {
    queryKey: ["consequences", endpoint.route, input],
    queryFn: () => endpoint.consequences(input).catch(() => []),
  };
}

/** A call as a form or a question takes it: the action, and what else that would do. */
export function withConsequences<In, Out>(
  endpoint: Endpoint<In, Out>,
  input: NoInfer<In>,
): { action: () => Promise<Out>; consequences: Consequences } {
  return { action: () => endpoint(input), consequences: consequencesOf(endpoint, input) };
}

/** Shows those sentences, if there are any. */
export function ConsequenceNotice({ sentences }: { sentences: string[] }): ReactNode {
  if (sentences.length === 0) return null;

  return (
    <Notice>
      {[...new Set(sentences)].map((sentence) => (
        <Text key={sentence} inherit>
          {sentence}
        </Text>
      ))}
    </Notice>
  );
}
