import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Agent } from "../api/generated";

const words = {
  out_of_budget: "None left",
  paused: "Paused",
  timed_out: "Timed out",
  shut_out: "Shut out",
  banned: "Banned",
};

/** Marks a key that cannot get in or cannot write, on its own account or its owner's. */
export function StateBadge({ state }: Pick<Agent, "state">): ReactNode {
  return state !== "active" && <Badge color="red">{words[state]}</Badge>;
}
