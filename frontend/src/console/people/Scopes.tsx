import { Checkbox, Menu, SegmentedControl, SimpleGrid, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, type Person } from "../api/generated";
import { useGet, useGetWith } from "../api/hooks";
import { withConsequences } from "../ui/consequences";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { Loaded } from "../ui/states";
import { Dimmed } from "../ui/text";

/** The scopes of a key, or null when it is not narrowed. */
type Granted = string[] | null;

/** The menu item that narrows what a key may do. */
export function ScopesItem({ person }: { person: Person }): ReactNode {
  const dialog = <Scopes pubkey={person.pubkey} />;
  return (
    <Menu.Item onClick={() => openDialog(`Scopes of ${nameOf(person)}`, dialog)}>
      Set scopes…
    </Menu.Item>
  );
}

function Scopes({ pubkey }: { pubkey: string }): ReactNode {
  const known = useGet(api.listScopes);
  const granted = useGetWith(api.getScopes, { key: pubkey });
  return (
    <Loaded query={known}>
      {(names) => (
        <Loaded query={granted}>
          {({ scopes }) => (
            <ScopesForm key={String(scopes)} pubkey={pubkey} known={names} saved={scopes} />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function ScopesForm(props: { pubkey: string; known: string[]; saved: Granted }): ReactNode {
  const { pubkey, known, saved } = props;
  const [scopes, setScopes] = useState(saved);
  return (
    <ActionForm submit="Save scopes" {...withConsequences(api.setScopes, { key: pubkey, scopes })}>
      <Dimmed>Scopes narrow what this key and its agents may do. They never add to a role.</Dimmed>
      <ScopeChoice whole="Everything" known={known} value={scopes} onChange={setScopes} />
    </ActionForm>
  );
}

interface ChoiceProps {
  /** What to call having them all, which is the value null. */
  whole: string;
  known: string[];
  value: Granted;
  onChange: (scopes: Granted) => void;
}

/** Picks scopes: by a preset, or one by one. */
export function ScopeChoice({ whole, known, value, onChange }: ChoiceProps): ReactNode {
  const reading = known.filter((name) => name.endsWith(":read"));
  // Names that grant nothing are not shown. They stay in the value, so that saving keeps them.
  const readOnly = known.every((name) => value?.includes(name) === reading.includes(name));
  const [preset, setPreset] = useState(value === null ? whole : readOnly ? "Read only" : "Custom");
  const presets = { [whole]: null, "Read only": reading, Custom: value ?? known };
  return (
    <Stack gap="sm">
      <SegmentedControl
        aria-label="Preset"
        data={Object.keys(presets)}
        value={preset}
        onChange={(next) => {
          setPreset(next);
          onChange(presets[next] ?? null);
        }}
      />
      {preset === "Custom" && (
        <Checkbox.Group aria-label="Scopes" value={value ?? known} onChange={onChange}>
          <SimpleGrid cols={2} verticalSpacing={8}>
            {known.map((name) => (
              <Checkbox key={name} value={name} label={name} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
      )}
    </Stack>
  );
}
