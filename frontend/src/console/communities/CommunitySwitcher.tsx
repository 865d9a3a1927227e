import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { chooseCommunity } from "../api/client";
import type { Community } from "../api/generated";
import { isChosen, useCommunities } from "./community";

/** Chooses the community that every screen is about. It shows once there is more than one. */
export function CommunitySwitcher(): ReactNode {
  const { data: communities = [] } = useCommunities();
  if (communities.length < 2) return null;

  const label = ({ id, name, host }: Community): string => {
    const shared = communities.some((other) => other.id !== id && other.name === name);
    return name && shared ? `${name} (${host})` : name || host;
  };
  return (
    <NativeSelect
      aria-label="Community"
      size="xs"
      data={communities.map((community) => ({ value: community.id, label: label(community) }))}
      value={communities.find(isChosen)?.id}
      onChange={(event) => chooseCommunity(event.currentTarget.value)}
    />
  );
}
