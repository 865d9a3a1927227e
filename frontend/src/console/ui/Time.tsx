import type { ReactNode } from "react";
import { fromNow } from "./format";

/** Unix seconds as a distance from now, with the exact time on hover. */
export function Time({ at }: { at: number }): ReactNode {
  const date = new Date(at * 1000);
  return (
    <time
      dateTime={date.toISOString()}
      title={date.toLocaleString()}
      style={{ whiteSpace: "nowrap" }}
    >
      {fromNow(at)}
    </time>
  );
}
