import { Button, Card } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyField } from "../ui/copy";
import { sentence } from "../ui/format";
import { Splash } from "./Splash";

/** For a browser whose link was spent, or whose session ended with a restart. */
export function SignedOut(): ReactNode {
  return (
    <Splash
      title="Get a fresh link"
      lead="A link to the console works once, and only for a short while."
    >
      <Card>
        <CopyField
          label="Command"
          hint="Run it on the computer where Skep runs."
          value="skep console"
        />
      </Card>
    </Splash>
  );
}

/** For a console that never heard from Skep. */
export function Unreachable({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  return (
    <Splash title="Cannot reach Skep" lead={sentence(error.message)}>
      <Button mx="auto" onClick={() => retry()}>
        Try again
      </Button>
    </Splash>
  );
}
