import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { chooseCommunity } from "../api/client";
import { isChosen, useCommunities } from "./community";

/** Chooses the community that every screen is about. It shows once there is more than one. */
export function CommunitySwitcher(): ReactNode {
  const { data: communities = [] } = useCommunities();
  if (communities.length < 2) return null;
  return (
    <NativeSelect
      aria-label="Community"
      size="xs"
      data={communities.map(({ id, host }) => ({ value: id, label: host }))}
      value={communities.find(isChosen)?.id}
      onChange={(event) => chooseCommunity(event.currentTarget.value)}
    />
  );
}
