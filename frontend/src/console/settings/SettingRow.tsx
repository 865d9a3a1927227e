import { Badge, Box, Group, NativeSelect, Switch, Text } from "@mantine/core";
import { IconPin } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Setting } from "../api/generated";
import { useAction } from "../api/hooks";
import { useStatus } from "../api/status";
import { confirm } from "../ui/dialogs";
import { sentence } from "../ui/format";
import { Loaded } from "../ui/states";
import { SavedField } from "./SavedField";
import { SecretTools } from "./SecretTools";
import { saveSetting, useSettings, type Value } from "./setting";

interface LabelledProps {
  label: string;
  help: string;
  pinnedBy?: string;
  /** The control. */
  children: ReactNode;
}

/** The layout of a setting: what it is on the left, its control on the right. */
export function Labelled({ label, help, pinnedBy, children }: LabelledProps): ReactNode {
  return (
    <Group wrap="nowrap" gap="lg">
      <Box flex={1} miw={0}>
        <Text size="sm" fw={550}>
          {label}
        </Text>
        <Text size="xs" c="dimmed">
          {help}
        </Text>
        {pinnedBy && (
          <Badge mt={4} leftSection={<IconPin size={12} />}>
            Pinned by {pinnedBy}
          </Badge>
        )}
      </Box>
      {children}
    </Group>
  );
}

/** One setting, saved by itself. */
export function SettingRow({ setting }: { setting: Setting }): ReactNode {
  const Control = controlOf(setting);
  return (
    <Labelled label={setting.label} help={sentence(setting.help)} pinnedBy={setting.pinned_by}>
      <Control setting={setting} />
    </Labelled>
  );
}

/** One setting, for a screen where it matters. */
export function SettingByName({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useSettings()}>
      {(settings) => {
        const setting = settings.find((candidate) => candidate.name === name);
        return setting && <SettingRow setting={setting} />;
      }}
    </Loaded>
  );
}

function controlOf({ type, choices }: Setting): typeof Field {
  if (type === "bool") return Toggle;
  return choices.length > 0 ? Menu : Field;
}

function Menu({ setting }: { setting: Setting }): ReactNode {
  const save = useAction((choice: string) => saveSetting(setting.name, choice));
  return (
    <NativeSelect
      aria-label={setting.label}
      w={140}
      data={setting.choices}
      value={save.isPending ? save.variables : toText(setting.value)}
      disabled={setting.pinned_by !== ""}
      onChange={(event) => save.mutate(event.currentTarget.value)}
    />
  );
}

function Toggle({ setting }: { setting: Setting }): ReactNode {
  const { name, label, value, warning, pinned_by } = setting;
  const save = useAction((on: boolean) => saveSetting(name, on));
  const turn = (on: boolean): void => {
    if (!on || !warning) save.mutate(on);
    else
      confirm({
        title: `${label}?`,
        body: warning,
        submit: "Turn on",
        action: () => saveSetting(name, on),
      });
  };
  return (
    <Switch
      size="md"
      aria-label={label}
      checked={save.isPending ? save.variables : value === true}
      disabled={pinned_by !== ""}
      onChange={(event) => turn(event.currentTarget.checked)}
    />
  );
}

function Field({ setting }: { setting: Setting }): ReactNode {
  const { name, label, type, value, secret, pinned_by, reopens } = setting;
  const running = useStatus().state === "running";
  return (
    <SavedField
      aria-label={label}
      type={type === "int" ? "number" : "text"}
      w={type === "int" ? 140 : 240}
      // A masked password must never be saved back, so a secret's field starts empty.
      saved={secret ? "" : toText(value)}
      placeholder={toText(secret ? value : setting.default) || "Not set"}
      readOnly={pinned_by !== ""}
      consequence={reopens && running ? "Apps reconnect." : undefined}
      save={(typed) => saveSetting(name, fromText(setting, typed))}
      tools={(typed) =>
        secret && (typed || value) && <SecretTools key={typed} setting={setting} typed={typed} />
      }
    />
  );
}

function toText(value: Value | null): string {
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

/** An emptied field means the default. */
function fromText({ type }: Setting, typed: string): Value | null {
  const text = typed.trim();
  if (text === "") return null;
  if (type === "list") return text.split(/[\s,]+/).filter(Boolean);
  return type === "int" ? Number(text) : text;
}
