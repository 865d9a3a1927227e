import { Group, Menu, NativeSelect, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api, type Person } from "../api/generated";
import { AnyChannelSelect } from "../channels/selects";
import { Labelled } from "../settings/SettingRow";
import { SmallButton } from "../ui/buttons";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { Panel } from "../ui/Page";
import { download, today } from "./backup";
import { Outcome } from "./forms";

const formats = [
  { value: "csv", extension: "csv", label: "Messages for a spreadsheet (CSV)" },
  { value: "messages", extension: "jsonl", label: "Messages for a program (JSON Lines)" },
  { value: "md", extension: "md", label: "A transcript of one channel (Markdown)" },
  { value: "jsonl", extension: "jsonl", label: "Signed events, to import elsewhere" },
  { value: "zip", extension: "zip", label: "Events, messages and files (zip)" },
];

/** What an export's form starts with. `from` names a snapshot. */
interface Choice {
  format?: string;
  channel?: string;
  author?: string;
  from?: string;
}

/** Offers an export of the history. */
export function ExportPanel(): ReactNode {
  return (
    <Panel title="Export">
      <Labelled
        label="This community's history"
        help="As a spreadsheet, a transcript or signed events, of everyone or of one person."
      >
        <SmallButton onClick={() => openExport("Export", {})}>Export…</SmallButton>
      </Labelled>
    </Panel>
  );
}

/** The item of a person's menu. */
export function ExportPersonItem({ person }: { person: Person }): ReactNode {
  const choice = { author: person.npub, format: "zip" };
  return (
    <Menu.Item onClick={() => openExport(`Export the data of ${nameOf(person)}`, choice)}>
      Export their data…
    </Menu.Item>
  );
}

/** Asks what to export, and saves it. */
export function openExport(title: string, choice: Choice): void {
  openDialog(title, <ExportForm {...choice} />);
}

function ExportForm(choice: Choice): ReactNode {
  const form = useForm({
    initialValues: { format: "csv", channel: "", author: "", from: "", since: "", ...choice },
  });

  // The window's page cannot download, so there the operator is asked for a path.
  const save = async (): Promise<string> => {
    const { since, ...values } = form.values;
    const what = { ...values, since: since ? new Date(`${since}T00:00`).getTime() / 1000 : 0 };
    const extension = formats.find(({ value }) => value === what.format)?.extension;
    const name = `skep-${what.from || today()}.${extension}`;
    if (window.runtime) return `in ${(await api.saveExport({ ...what, name })).path}`;

    await download("export", "/export/all", what, name);
    return "among your downloads";
  };

  return (
    <ActionForm
      submit="Export"
      action={save}
      result={(place) => <Outcome>The export is {place}.</Outcome>}
    >
      <NativeSelect
        label="Format"
        data={formats.map(({ value, label }) => ({ value, label }))}
        data-autofocus
        {...form.getInputProps("format")}
      />
      <Group grow align="flex-start">
        {choice.from ? (
          <TextInput label="Channel" placeholder="All" {...form.getInputProps("channel")} />
        ) : (
          <AnyChannelSelect {...form.getInputProps("channel")} />
        )}
        <TextInput label="Since" type="date" {...form.getInputProps("since")} />
      </Group>
      <TextInput
        label="Author"
        description="A name or a public key. Keys that they had before a rejoin count too."
        placeholder="Everyone"
        {...form.getInputProps("author")}
      />
      <Text size="sm">The file can hold private channels and direct messages, unencrypted.</Text>
    </ActionForm>
  );
}
