import { useSessionStorage } from "@mantine/hooks";
import { chosenCommunity } from "../api/client";

interface Draft<T> {
  /** The saved value with the edits on top. */
  draft: T;
  changed: boolean;
  /** Whether the saved value has changed since the first of the edits. */
  outdated: boolean;
  edit: (change: Partial<T>) => void;
  discard: () => void;
}

/** Unsaved edits to a flat record. They outlast a visit to another screen, and a reload. */
export function useDraft<T extends object>(name: string, saved: T): Draft<T> {
  const [{ base, edits }, store] = useSessionStorage<{ base?: string; edits?: Partial<T> }>({
    key: `draft:${chosenCommunity()}:${name}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const draft = { ...saved, ...edits };
  const present = JSON.stringify(saved);
  const changed = JSON.stringify(draft) !== present;
  return {
    draft,
    changed,
    outdated: changed && base !== present,
    edit: (change) =>
      store({ base: changed ? base : present, edits: { ...(changed && edits), ...change } }),
    discard: () => store({}),
  };
}
