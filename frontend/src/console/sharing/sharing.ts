import type { UseQueryResult } from "@tanstack/react-query";
import { api } from "../api/client";
import { useGet } from "../api/hooks";

/** One of this computer's places on a network. */
export interface Network {
  id: string;
  interface: string;
  address: string;
  /** A VPN, or a bridge to containers or virtual machines. */
  virtual: boolean;
  /** Its router cannot be told from others, so a yes lasts only while the computer stays. */
  unknown: boolean;
  shared: boolean;
  problem: string;
}

/** Where the relay is shared. */
export interface Sharing {
  shared: boolean;
  /** This network is new to an operator who shares elsewhere. */
  asking: boolean;
  /** The .local name, or "" while none is announced. */
  name: string;
  /** Those that the computer is on, the best first. */
  networks: Network[];
  /** The operator's answers, by network id. */
  remembered: Record<string, boolean>;
  problems: string[];
  /** The setting `lan`, which outranks every answer. */
  everywhere: boolean;
  listens_widely: boolean;
  encrypted: boolean;
  /** The preferred address. */
  url: string;
}

/** The networks, read often, since the computer may be moving between them. */
export function useSharing(): UseQueryResult<Sharing> {
  return useGet<Sharing>("/sharing", 3);
}

/** The network that people mean by "this network", if the computer is on one. */
export function thisNetwork({ networks }: Sharing): Network | undefined {
  return networks.find((network) => !network.virtual);
}

/** Answers for a network by its id, so that a yes cannot land on one that was joined meanwhile. */
export function share(network: string, shared: boolean): Promise<Sharing> {
  return api.put<Sharing>("/sharing", { network, shared });
}

/** Whether a URL can only mean this computer. */
export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
