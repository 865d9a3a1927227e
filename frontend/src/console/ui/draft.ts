import { useSessionStorage } from "@mantine/hooks";
import { chosenCommunity } from "../api/client";

interface Draft<T> {
  /** The saved value with the edits on top. */
  draft: T;
  changed: boolean;
  edit: (change: Partial<T>) => void;
  discard: () => void;
}

/** Unsaved edits to a flat record. They outlast a visit to another screen, and a reload. */
export function useDraft<T extends object>(name: string, saved: T): Draft<T> {
  const [edits, setEdits] = useSessionStorage<Partial<T>>({
    key: `draft:${chosenCommunity()}:${name}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const draft = { ...saved, ...edits };
  return {
    draft,
    changed: JSON.stringify(draft) !== JSON.stringify(saved),
    edit: (change) => setEdits({ ...edits, ...change }),
    discard: () => setEdits({}),
  };
}
