import { Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconGitBranch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Repository } from "../api/generated";
import { useGet } from "../api/hooks";
import { ChannelSelect } from "../channels/selects";
import { AddButton, DangerItem, SmallButton } from "../ui/buttons";
import { type Column, LoadedTable, RowMenu, Titled } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { sentence } from "../ui/format";
import { KeyLabel, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Empty, Notice } from "../ui/states";
import { Time } from "../ui/text";
import { CloneSteps } from "./CloneSteps";

const columns: Column<Repository>[] = [
  {
    title: "Repository",
    cell: ({ name, channel_id, channel_name }) => (
      <Titled title={name}>{channel_id ? `#${channel_name}` : "No channel"}</Titled>
    ),
  },
  { title: "Owner", width: 190, cell: ({ owner }) => <KeyLabel {...owner} /> },
  {
    title: "Size",
    width: 104,
    cell: ({ size, pushed_at }) => (
      <Titled title={pushed_at ? byteSize(size) : "Empty"}>
        {pushed_at ? <Time at={pushed_at} /> : "No push yet"}
      </Titled>
    ),
  },
  { width: 122, cell: (repository) => <Actions repository={repository} /> },
];

/** Lists, makes and deletes git repositories. */
export function Repositories(): ReactNode {
  const problem = useGet(api.getGit).data?.problem;
  const create = (
    <AddButton onClick={() => openDialog("New repository", <NewRepository />)}>
      New repository
    </AddButton>
  );
  return (
    <Page title="Repositories" lead="Git hosting for a channel's members." actions={create}>
      {problem && (
        <Notice>{sentence(problem)} On Windows, restart Skep after installing it.</Notice>
      )}
      <LoadedTable
        label="Repositories"
        query={useGet(api.listRepositories)}
        rowKey={(repository) => repository.name}
        columns={columns}
        searchText={(r) => `${r.name} ${r.channel_name} ${personText(r.owner)}`}
        empty={
          <Empty icon={IconGitBranch} title="No repositories yet">
            Make one here. Those that members make in Buzz are listed too.
          </Empty>
        }
      />
    </Page>
  );
}

function Actions({ repository }: { repository: Repository }): ReactNode {
  const { name } = repository;
  const showSteps = (): void => openDialog(`Clone ${name}`, <CloneSteps repository={repository} />);
  const remove = (): void =>
    confirm({
      title: `Delete ${name}?`,
      body: "All its branches and history are erased from this computer. Only people's clones remain.",
      submit: "Delete repository",
      danger: true,
      action: () => api.deleteRepository({ name }),
    });
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <SmallButton px="xs" onClick={showSteps}>
        Clone
      </SmallButton>
      <RowMenu of={name}>
        <DangerItem onClick={remove}>Delete</DangerItem>
      </RowMenu>
    </Group>
  );
}

/** The form that makes an empty repository, and then shows how to clone it. */
function NewRepository(): ReactNode {
  const form = useForm({ initialValues: { name: "", channel: "" } });
  return (
    <ActionForm
      submit="Create repository"
      action={() => api.createRepository(form.values)}
      result={(repository) => <CloneSteps repository={repository} />}
    >
      <TextInput
        label="Name"
        description="Letters, digits, dots, hyphens and underscores."
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <ChannelSelect
        description="Its members can clone and push. Only its owners and admins can rewrite history."
        required
        {...form.getInputProps("channel")}
      />
    </ActionForm>
  );
}
