import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Network, type Sharing } from "../api/generated";
import { useGet } from "../api/hooks";

/** Who can reach the relay. */
export type Audience = Sharing["reach"];

/** The networks, read often, since the computer may be moving between them. */
export function useSharing(): UseQueryResult<Sharing> {
  return useGet(api.getSharing, 3);
}

/** The network that people mean by "this network", if the computer is on one. */
export function thisNetwork({ networks }: Sharing): Network | undefined {
  return networks.find((network) => !network.virtual);
}

/** Answers for a network by its id, so that a yes cannot land on one that was joined meanwhile. */
export function share(network: string, shared: boolean): Promise<Sharing> {
  return api.share({ network, shared });
}
