import { Button, Code, Stack } from "@mantine/core";
import { IconBug } from "@tabler/icons-react";
import { Component, type PropsWithChildren, type ReactNode } from "react";
import { Empty } from "./states";

interface State {
  /** What a child threw while it was drawn, or "". */
  fault: string;
}

/** Shows a child's error and a way back, where React would leave the window blank. */
export class Boundary extends Component<PropsWithChildren, State> {
  override state: State = { fault: "" };

  static getDerivedStateFromError(error: unknown): State {
    return { fault: String(error) };
  }

  override render(): ReactNode {
    if (!this.state.fault) return this.props.children;
    const action = (
      <Stack align="center">
        <Code>{this.state.fault}</Code>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Stack>
    );
    return (
      <div role="alert">
        <Empty icon={IconBug} title="This screen could not be shown" action={action}>
          The fault is in the console alone. The relay is not affected.
        </Empty>
      </div>
    );
  }
}
