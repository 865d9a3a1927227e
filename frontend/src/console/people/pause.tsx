import { Menu } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction } from "../api/hooks";
import { withConsequences } from "../ui/consequences";
import { confirmConsequences } from "../ui/dialogs";

interface Pausable {
  pubkey: string;
  paused: boolean;
}

/** Pauses a key, or resumes a paused one. It asks only if something else would stop. */
export function usePause({ pubkey, paused }: Pausable): {
  verb: string;
  toggle: UseMutationResult<unknown, Error, void>;
} {
  const verb = paused ? "Resume" : "Pause";
  const input = { key: pubkey, paused: !paused };
  const toggle = useAction(() =>
    confirmConsequences({
      title: `${verb} this key?`,
      submit: verb,
      ...withConsequences(api.setPaused, input),
    }),
  );
  return { verb, toggle };
}

/** The item of a row's menu. */
export function PauseItem(key: Pausable): ReactNode {
  const { verb, toggle } = usePause(key);
  return <Menu.Item onClick={() => toggle.mutate()}>{verb}</Menu.Item>;
}
