import { Badge, Checkbox, Menu, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api, type Host } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { DangerItem, SmallButton } from "../ui/buttons";
import { withConsequences } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { type Column, LoadedTable, RowMenu, Titled } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { Section } from "../ui/Page";

const columns: Column<Host>[] = [
  {
    title: "Address",
    cell: ({ url, automatic }) => (
      <Titled title={url}>{automatic ? "Automatic" : "Added by hand"}</Titled>
    ),
  },
  {
    title: "In links",
    width: 110,
    cell: (row) => row.preferred && <Badge color="honey">Preferred</Badge>,
  },
  { cell: (row) => <AddressMenu address={row} /> },
];

/** The addresses that the chosen community answers to. */
export function Addresses(): ReactNode {
  const add = (
    <SmallButton onClick={() => openDialog("Add an address", <AddAddress />)}>
      Add address
    </SmallButton>
  );
  return (
    <Section title="Addresses" lead="This community answers to these and no others." actions={add}>
      <LoadedTable
        label="Addresses"
        query={useGet(api.listHosts)}
        rowKey={(row) => row.url}
        columns={columns}
      />
    </Section>
  );
}

function AddressMenu({ address }: { address: Host }): ReactNode {
  const { host, url, preferred, automatic } = address;
  const prefer = useAction(() => api.addHost({ url, preferred: true }));
  const remove = (): void =>
    confirm({
      title: `Remove ${host}?`,
      body: "While it still answers, people who open it are offered a move to the preferred address.",
      submit: "Remove address",
      danger: true,
      ...withConsequences(api.removeHost, { host }),
    });
  return (
    <RowMenu of={host}>
      <CopyItem label="Address" value={url} />
      {!preferred && <Menu.Item onClick={() => prefer.mutate()}>Use in links</Menu.Item>}
      {!automatic && <DangerItem onClick={remove}>Remove…</DangerItem>}
    </RowMenu>
  );
}

function AddAddress(): ReactNode {
  const form = useForm({ initialValues: { url: "", preferred: true } });
  return (
    <ActionForm submit="Add address" {...withConsequences(api.addHost, form.values)}>
      <TextInput
        label="Address"
        description="Where a proxy or tunnel takes calls for this relay, with its scheme."
        placeholder="https://relay.example.com"
        required
        data-autofocus
        {...form.getInputProps("url")}
      />
      <Checkbox
        label="Use it in invite links"
        {...form.getInputProps("preferred", { type: "checkbox" })}
      />
    </ActionForm>
  );
}
