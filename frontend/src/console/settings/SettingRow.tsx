import type { NativeSelectProps } from "@mantine/core";
import { Badge, Box, Group, NativeSelect, Switch, TextInput } from "@mantine/core";
import { IconPin } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Setting } from "../api/generated";
import { useAction } from "../api/hooks";
import { confirm } from "../ui/dialogs";
import { sentence } from "../ui/format";
import { Loaded } from "../ui/states";
import { Emphasized, SmallPrint } from "../ui/text";
import { SaveUnder, SettingsForm, useEdits } from "./edits";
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
    <Group gap="xs">
      <Box flex="1 1 180px" miw={0} mr="xs">
        <Emphasized>{label}</Emphasized>
        <SmallPrint>{help}</SmallPrint>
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

/** One setting in a SettingsForm. A switch or a menu saves by itself. */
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
        return (
          setting && (
            <SettingsForm>
              <SettingRow setting={setting} />
            </SettingsForm>
          )
        );
      }}
    </Loaded>
  );
}

function controlOf({ type, choices }: Setting): typeof Field {
  if (type === "bool") return Toggle;
  return choices.length > 0 ? SettingMenu : Field;
}

/** Picks one of a setting's choices, and saves it. */
export function SettingMenu({
  setting,
  ...select
}: { setting: Setting } & NativeSelectProps): ReactNode {
  const save = useAction((choice: string) => saveSetting(setting.name, choice));
  return (
    <NativeSelect
      aria-label={setting.label}
      w={140}
      data={setting.choices}
      value={save.isPending ? save.variables : toText(setting.value)}
      disabled={setting.pinned_by !== ""}
      onChange={(event) => save.mutate(event.currentTarget.value)}
      {...select}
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
  const { name, label, type, value, secret, pinned_by } = setting;
  const { unsaved, edit, error } = useEdits();
  // A masked password must never be saved back, so a secret's field starts empty.
  const saved = secret ? "" : toText(value);
  const typed = unsaved.find((other) => other.setting.name === name)?.text;
  const text = typed ?? saved;
  return (
    <Box w={240} ml="auto" style={{ overflowWrap: "anywhere" }}>
      <TextInput
        aria-label={label}
        // A field for numbers would read any other text as empty, which means the default.
        inputMode={type === "int" ? "numeric" : undefined}
        w={type === "int" ? 140 : 240}
        ml="auto"
        variant={pinned_by ? "filled" : "default"}
        readOnly={pinned_by !== ""}
        autoComplete="off"
        spellCheck={false}
        placeholder={toText(secret ? value : setting.default) || "Not set"}
        value={text}
        error={error !== null && typed !== undefined}
        onChange={({ currentTarget: { value } }) => edit(setting, value === saved ? null : value)}
      />
      {secret && (text || value) && <SecretTools key={text} setting={setting} typed={text} />}
      <SaveUnder setting={setting} />
    </Box>
  );
}

function toText(value: Value): string {
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}
