import { List, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type HostDependents } from "../api/generated";
import { useGetWith } from "../api/hooks";
import { ActionForm } from "../ui/dialogs";
import { count } from "../ui/format";
import { nameOf } from "../ui/keys";
import { Loaded } from "../ui/states";

/** Says what depends on an address, and removes it on a yes. */
export function RemoveAddress({ host }: { host: string }): ReactNode {
  return (
    <Loaded query={useGetWith(api.listHostDependents, { host })}>
      {(dependents) => (
        <ActionForm submit="Remove address" danger action={() => api.removeHost({ host })}>
          <List size="sm" spacing={4}>
            {consequences(dependents).map((text) => (
              <List.Item key={text}>{text}</List.Item>
            ))}
          </List>
          <Text size="sm" c="dimmed">
            While it still answers, people who open it are offered a move to the preferred address.
          </Text>
        </ActionForm>
      )}
    </Loaded>
  );
}

function consequences({ connected, invites, files, preferred }: HostDependents): string[] {
  return [
    preferred && "It is the preferred address, so new links will name another.",
    connected.length > 0 && `Connected through it now: ${some(connected.map(nameOf))}.`,
    invites.length > 0 && `${count(invites.length, "open invite")} will stop: ${some(invites)}.`,
    files > 0 && `The files of ${count(files, "message")} will show only in Skep’s own chat.`,
    "Apps, agents, git remotes and webhook callers that were given this address need another.",
    "A browser that has not moved its key from there needs a rejoin link.",
  ].filter((text) => text !== false);
}

function some(names: string[]): string {
  const most = 8;
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
