import { Badge, Menu } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction } from "../api/hooks";

interface Pausable {
  pubkey: string;
  paused: boolean;
}

/** Pauses a key, or resumes a paused one. Either is undone in a click, so neither asks. */
export function usePause({ pubkey, paused }: Pausable): {
  verb: string;
  toggle: UseMutationResult<unknown, Error, void>;
} {
  const toggle = useAction(() => api.setPaused({ key: pubkey, paused: !paused }));
  return { verb: paused ? "Resume" : "Pause", toggle };
}

/** The item of a row's menu. */
export function PauseItem(key: Pausable): ReactNode {
  const { verb, toggle } = usePause(key);
  return <Menu.Item onClick={() => toggle.mutate()}>{verb}</Menu.Item>;
}

/** Marks a key that is paused. */
export function PausedBadge({ paused }: Pausable): ReactNode {
  return paused && <Badge color="red">Paused</Badge>;
}
