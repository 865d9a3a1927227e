import type { ReactNode } from "react";
import skep from "../../shared/skep.svg";

/** The beehive. */
export function Logo({ size }: { size: number }): ReactNode {
  return <img src={skep} alt="" width={size} height={size} />;
}
