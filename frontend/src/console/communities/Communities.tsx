import { Badge, Button, Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { chooseCommunity } from "../api/client";
import { api, type Community } from "../api/generated";
import { type Column, DataTable, Titled } from "../ui/DataTable";
import { ActionForm, openDialog } from "../ui/dialogs";
import { count } from "../ui/format";
import { KeyInput } from "../ui/keys";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Addresses } from "./Addresses";
import { CommunityMenu } from "./CommunityMenu";
import { isChosen, useCommunities } from "./community";

const columns: Column<Community>[] = [
  {
    title: "Community",
    cell: ({ name, host, members }) => (
      <Titled title={name || host}>
        {host} · {count(members, "member")}
      </Titled>
    ),
  },
  {
    width: 170,
    cell: (community) => (
      <Group gap="xs" justify="flex-end" wrap="nowrap">
        {isChosen(community) ? (
          <Badge color="honey">Showing</Badge>
        ) : (
          <Button size="xs" variant="default" onClick={() => chooseCommunity(community.id)}>
            Switch
          </Button>
        )}
        {!community.default && <CommunityMenu community={community} />}
      </Group>
    ),
  },
];

/** Lists, adds and deletes communities, and the addresses of the chosen one. */
export function Communities(): ReactNode {
  const add = (
    <Button
      leftSection={<IconPlus size={16} />}
      onClick={() => openDialog("New community", <NewCommunity />)}
    >
      New community
    </Button>
  );
  return (
    <Page
      title="Communities"
      lead="Each has its own addresses, members and messages."
      actions={add}
    >
      <Loaded query={useCommunities()}>
        {(rows) => (
          <DataTable
            label="Communities"
            rows={rows}
            rowKey={(row) => row.id}
            columns={columns}
            searchText={({ name, host }) => `${name} ${host}`}
          />
        )}
      </Loaded>
      <Addresses />
    </Page>
  );
}

function NewCommunity(): ReactNode {
  const form = useForm({ initialValues: { name: "", host: "", owner: "" } });
  return (
    <ActionForm submit="Create community" action={() => api.addCommunity(form.values)}>
      <TextInput label="Name" required data-autofocus {...form.getInputProps("name")} />
      <TextInput
        label="Address"
        description="A name that leads to this computer, and that no other community uses."
        placeholder="https://team.example.com"
        required
        {...form.getInputProps("host")}
      />
      <KeyInput
        label="Owner's public key (optional)"
        description="Without one, this computer is the owner."
        {...form.getInputProps("owner")}
      />
    </ActionForm>
  );
}
