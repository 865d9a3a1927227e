import { Button, Divider, Switch } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Labelled } from "./SettingRow";

/** What only the window can do: start at login, and quit. */
export function Desktop(): ReactNode {
  const save = useAction((on: boolean) => api.setStartAtLogin(on));
  const quit = useAction(() => api.askToQuit());
  return (
    <Panel title="This app">
      <Loaded query={useGet(api.getDesktop)}>
        {({ start_at_login, attached }) => (
          <>
            <Labelled label="Start at login" help="Skep starts when you log in to this computer.">
              <Switch
                size="md"
                aria-label="Start at login"
                checked={save.isPending ? save.variables : start_at_login}
                onChange={(event) => save.mutate(event.currentTarget.checked)}
              />
            </Labelled>
            <Divider />
            <Labelled
              label="Quit"
              help={
                attached
                  ? "This window shows a relay that was started elsewhere, which goes on running."
                  : "Stops the relay. Nobody can chat until you open Skep again."
              }
            >
              <Button variant="default" onClick={() => quit.mutate()}>
                Quit Skep
              </Button>
            </Labelled>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
