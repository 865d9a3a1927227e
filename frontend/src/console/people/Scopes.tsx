import { Checkbox, Menu, SegmentedControl, SimpleGrid, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { useGet } from "../api/hooks";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf, type Person } from "../ui/keys";
import { Loaded } from "../ui/states";

/** The scopes of a key, or null when it is not narrowed. */
type Granted = string[] | null;

/** The menu item that narrows what a key may do. */
export function ScopesItem({ person }: { person: Person }): ReactNode {
  const dialog = <Scopes path={`/members/${person.pubkey}/scopes`} />;
  return (
    <Menu.Item onClick={() => openDialog(`Scopes of ${nameOf(person)}`, dialog)}>
      Set scopes…
    </Menu.Item>
  );
}

function Scopes({ path }: { path: string }): ReactNode {
  const known = useGet<string[]>("/scopes");
  const granted = useGet<{ scopes: Granted }>(path);
  return (
    <Loaded query={known}>
      {(names) => (
        <Loaded query={granted}>
          {({ scopes }) => (
            <ScopesForm key={String(scopes)} path={path} known={names} saved={scopes} />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function ScopesForm(props: { path: string; known: string[]; saved: Granted }): ReactNode {
  const { path, known, saved } = props;
  const [scopes, setScopes] = useState(saved);
  const reading = known.filter((name) => name.endsWith(":read"));
  const presets: Record<string, Granted> = {
    Everything: null,
    "Read only": reading,
    Custom: known,
  };
  const readOnly = scopes?.length === reading.length && reading.every((s) => scopes.includes(s));
  // Scopes that this version does not know are offered too, so that saving keeps them.
  const offered = [...new Set([...known, ...(saved ?? [])])];
  return (
    <ActionForm submit="Save scopes" action={() => api.put(path, { scopes })}>
      <Text size="sm" c="dimmed">
        Scopes narrow what this key and its agents may do. They never add to a role.
      </Text>
      <SegmentedControl
        aria-label="Preset"
        data={Object.keys(presets)}
        value={scopes === null ? "Everything" : readOnly ? "Read only" : "Custom"}
        onChange={(preset) => setScopes(presets[preset] ?? null)}
      />
      <Checkbox.Group aria-label="Scopes" value={scopes ?? known} onChange={setScopes}>
        <SimpleGrid cols={2} verticalSpacing={8}>
          {offered.map((name) => (
            <Checkbox key={name} value={name} label={name} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
    </ActionForm>
  );
}
