import { Center, Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { ApiError } from "./api/client";
import { useStatusQuery } from "./api/status";
import { Frame } from "./frame/Frame";
import { screens, screensWhileStopped } from "./screens";
import { FirstRun } from "./start/FirstRun";
import { SignedOut, Unreachable } from "./start/NoContact";

/** Shows what the relay's state calls for: a way back in, first run, or the screens. */
export function App(): ReactNode {
  const { data: status, error, refetch } = useStatusQuery();
  if (error instanceof ApiError && error.status === 401) return <SignedOut />;
  if (!status && error) return <Unreachable error={error} retry={refetch} />;
  if (!status) {
    return (
      <Center h="100vh">
        <Loader role="status" aria-label="Loading" />
      </Center>
    );
  }
  if (status.state === "running" && !status.setup_done) return <FirstRun />;
  return <Frame screens={status.state === "running" ? screens : screensWhileStopped} />;
}
