import { Badge } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Agent } from "../api/generated";
import { api, type Member } from "../api/generated";
import { useList } from "../api/hooks";

/** All the community's members, oldest first, to pick from. */
export function useMembers(): UseQueryResult<Member[]> {
  return useList(api.listMembers, undefined);
}

/** Whether a key's state may end by itself. */
export function isRestricted({ state }: Pick<Member, "state">): boolean {
  return state === "timed_out" || state === "banned";
}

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
