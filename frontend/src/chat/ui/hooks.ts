import {
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useState,
  useSyncExternalStore,
} from "react";
import { explain } from "../nostr/refusal";
import type { Observable } from "../state/observable";
import type { Session } from "../state/session";

/** Provides the session to the chat's views. */
export const SessionContext = createContext<Session | undefined>(undefined);

/** The running session. */
export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("no session is running");
  return session;
}

/** Redraws the view when that state changes. */
export function useWatch<State extends Observable>(state: State): State {
  useSyncExternalStore(state.watch, state.version);
  return state;
}

/** Whether the tab is on show. */
export function useVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => !document.hidden);
}

function watchVisibility(watcher: () => void): () => void {
  document.addEventListener("visibilitychange", watcher);
  return () => document.removeEventListener("visibilitychange", watcher);
}

/** Runs a task when the view appears, and then again and again. */
export function usePolling(task: () => unknown, milliseconds: number): void {
  const run = useEffectEvent(task);
  useEffect(() => {
    run();
    const timer = setInterval(() => run(), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
}

/** Whether typing needs an on-screen keyboard, which should not come up unasked. */
export function isTouchScreen(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** Something that a person asked for, which takes a while and may fail. */
export interface Action {
  run(task: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  /** Why it last failed, and that as a sentence, which is empty if it did not. */
  error?: unknown;
  problem: string;
}

/** Tracks an action for a view. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false, problem: "" });
  const run = async (task: () => Promise<unknown>): Promise<void> => {
    setState({ busy: true, problem: "" });
    await task().then(
      () => setState({ busy: false, problem: "" }),
      (error: unknown) => setState({ busy: false, error, problem: explain(error) }),
    );
  };
  return { run, ...state };
}
