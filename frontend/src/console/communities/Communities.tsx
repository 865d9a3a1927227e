import { Badge, Group, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { chooseCommunity } from "../api/client";
import { api, type Community } from "../api/generated";
import { AddButton, DangerItem, SmallButton } from "../ui/buttons";
import { type Column, LoadedTable, RowMenu, Titled } from "../ui/DataTable";
import { ActionForm, openDialog } from "../ui/dialogs";
import { count } from "../ui/format";
import { KeyInput } from "../ui/keys";
import { Page } from "../ui/Page";
import { Addresses } from "./Addresses";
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
          <SmallButton onClick={() => chooseCommunity(community.id)}>Switch</SmallButton>
        )}
        {!community.default && <CommunityMenu community={community} />}
      </Group>
    ),
  },
];

/** Lists, adds and deletes communities, and the addresses of the chosen one. */
export function Communities(): ReactNode {
  const add = (
    <AddButton onClick={() => openDialog("New community", <NewCommunity />)}>
      New community
    </AddButton>
  );
  return (
    <Page
      title="Communities"
      lead="Each has its own addresses, members and messages."
      actions={add}
    >
      <LoadedTable
        label="Communities"
        query={useCommunities()}
        rowKey={(row) => row.id}
        columns={columns}
        searchText={({ name, host }) => `${name} ${host}`}
      />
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

/** The actions on a community other than the first. */
function CommunityMenu({ community }: { community: Community }): ReactNode {
  const name = community.name || community.host;
  return (
    <RowMenu of={name}>
      <DangerItem
        onClick={() => openDialog(`Delete ${name}?`, <Delete community={community} name={name} />)}
      >
        Delete…
      </DangerItem>
    </RowMenu>
  );
}

function Delete({ community, name }: { community: Community; name: string }): ReactNode {
  const [typed, setTyped] = useInputState("");
  const remove = async (): Promise<void> => {
    if (typed.trim().toLowerCase() !== name.toLowerCase()) {
      throw new Error(`Type “${name}” to delete it.`);
    }

    await api.deleteCommunity({ id: community.id });
    if (isChosen(community)) chooseCommunity("");
  };

  return (
    <ActionForm submit="Delete community" danger action={remove}>
      <Text size="sm">
        It has {count(community.members, "member")}. Its messages, files, repositories and audit log
        are deleted, and {community.host} stops answering. Only a backup can bring it all back.
      </Text>
      <TextInput label="Type its name" data-autofocus value={typed} onChange={setTyped} />
    </ActionForm>
  );
}
