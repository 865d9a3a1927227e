import { notifications } from "@mantine/notifications";
import {
  keepPreviousData,
  MutationCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { Endpoint } from "./client";

/** The console's cache. Every action refreshes all that is on screen, so none names its effects. */
export const queryClient: QueryClient = new QueryClient({
  mutationCache: new MutationCache({
    onSettled: () => {
      // What is off screen is dropped, or Back would show it as it was.
      queryClient.removeQueries({ type: "inactive" });
      return queryClient.invalidateQueries();
    },
  }),
  defaultOptions: {
    // The relay is on this computer, so it answers with the network down too.
    queries: { networkMode: "always", retry: false, staleTime: 1000 },
    // A reply may hold a secret that is shown once; keep none.
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

/** Reads something small, and again every few seconds while it is on screen. */
export function useGetWith<In, Out>(
  endpoint: Endpoint<In, Out>,
  input: NoInfer<In>,
  everySeconds = 10,
): UseQueryResult<Out> {
  return useQuery({
    queryKey: [endpoint.route, input],
    queryFn: () => endpoint(input),
    refetchInterval: everySeconds * 1000,
  });
}

/** useGetWith for an endpoint that takes no input. */
export function useGet<Out>(endpoint: Endpoint<void, Out>, everySeconds = 10): UseQueryResult<Out> {
  return useGetWith(endpoint, undefined, everySeconds);
}

interface ListOptions<Out> {
  /** Whether time alone may change these rows, as it ends a timeout. They are then read each half minute. */
  mayLapse?: (list: Out) => boolean;
  /** Shows the last input's rows until those of a new one have come. */
  keepRows?: boolean;
}

/** Reads a list that grows with the team, and again when the relay says that something has changed. */
export function useList<In, Out>(
  endpoint: Endpoint<In, Out>,
  input: NoInfer<In>,
  { mayLapse, keepRows }: ListOptions<Out> = {},
): UseQueryResult<Out> {
  return useQuery<Out>({
    queryKey: [endpoint.route, input],
    queryFn: () => endpoint(input),
    meta: { pushed: true },
    placeholderData: keepRows ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => state.data !== undefined && mayLapse?.(state.data) && 30_000,
  });
}

/** An action for a button or switch. A failure shows as a notification; forms use ActionForm. */
export function useAction<Input = void, Reply = unknown>(
  action: (input: Input) => Promise<Reply>,
): UseMutationResult<Reply, Error, Input> {
  return useMutation({
    mutationFn: action,
    onError: (error) => notifications.show({ color: "red", message: error.message }),
  });
}
