import { useCallback, useEffect, useState } from "react";
import type { Identity } from "../nostr/identity";
import { explain } from "../nostr/refusal";
import { useSession } from "./hooks";

/** Something that a view reads from the relay. */
export interface Loaded<Value> {
  value?: Value;
  problem: string;
  reload(): Promise<void>;
}

/** Reads when the view appears. The function must stay the same from one drawing to the next. */
export function useLoaded<Value>(read: (me: Identity) => Promise<Value>): Loaded<Value> {
  const { me } = useSession();
  const [state, setState] = useState<{ value?: Value; problem: string }>({ problem: "" });
  const reload = useCallback(async () => {
    try {
      setState({ value: await read(me), problem: "" });
    } catch (error) {
      setState({ problem: explain(error) });
    }
  }, [me, read]);

  useEffect(() => void reload(), [reload]);
  return { ...state, reload };
}
