import { Progress, Stack } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { byteSize } from "../../shared/bytes";
import { api } from "../api/generated";
import { useGet } from "../api/hooks";
import { Dimmed } from "./text";

/** Shows the progress of a dialog's long work, and stops the work if the dialog is closed. */
export function useProgress(): { run: <T>(work: Promise<T>) => Promise<T>; progress: ReactNode } {
  const [busy, setBusy] = useState(false);
  const underWay = useRef(false);
  useEffect(
    () => () => {
      if (underWay.current) void api.cancelProgress();
    },
    [],
  );
  const mark = (now: boolean): void => {
    underWay.current = now;
    setBusy(now);
  };
  const run = <T,>(work: Promise<T>): Promise<T> => {
    mark(true);
    return work.finally(() => mark(false));
  };
  return { run, progress: busy && <ProgressBar /> };
}

/** Shows how far the work under way has come. */
export function ProgressBar(): ReactNode {
  const { data } = useGet(api.getProgress, 0.3);
  if (!data?.step) return null;
  const { step, done, total } = data;
  return (
    <Stack gap={4}>
      <Dimmed>
        {step}
        {total > 0 ? `: ${byteSize(Math.min(done, total))} of ${byteSize(total)}` : "…"}
      </Dimmed>
      <Progress
        aria-label={step}
        value={total > 0 ? (100 * done) / total : 100}
        animated={!total}
      />
    </Stack>
  );
}
