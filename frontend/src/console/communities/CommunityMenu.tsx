import { Menu, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { chooseCommunity } from "../api/client";
import { api, type Community } from "../api/generated";
import { RowMenu } from "../ui/DataTable";
import { ActionForm, openDialog } from "../ui/dialogs";
import { count } from "../ui/format";
import { isChosen } from "./community";

/** The actions on a community other than the first. */
export function CommunityMenu({ community }: { community: Community }): ReactNode {
  const name = community.name || community.host;
  return (
    <RowMenu of={name}>
      <Menu.Item
        color="red"
        onClick={() => openDialog(`Delete ${name}?`, <Delete community={community} name={name} />)}
      >
        Delete…
      </Menu.Item>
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
