import { Button, Group, Menu } from "@mantine/core";
import { IconGitBranch, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Repository } from "../api/generated";
import { type Column, DataTable, RowMenu, Titled } from "../ui/DataTable";
import { confirm, openDialog } from "../ui/dialogs";
import { sentence } from "../ui/format";
import { KeyLabel, personText } from "../ui/keys";
import { Page } from "../ui/Page";
import { Empty, Loaded, Notice } from "../ui/states";
import { Time } from "../ui/Time";
import { CloneSteps } from "./CloneSteps";
import { NewRepository } from "./NewRepository";
import { useGit, useRepositories } from "./repository";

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
  const problem = useGit().data?.problem;
  const create = (
    <Button
      leftSection={<IconPlus size={16} />}
      onClick={() => openDialog("New repository", <NewRepository />)}
    >
      New repository
    </Button>
  );
  return (
    <Page title="Repositories" lead="Git hosting for a channel's members." actions={create}>
      {problem && (
        <Notice>{sentence(problem)} On Windows, restart Skep after installing it.</Notice>
      )}
      <Loaded query={useRepositories()}>
        {(repositories) => (
          <DataTable
            label="Repositories"
            rows={repositories}
            rowKey={(repository) => repository.name}
            columns={columns}
            searchText={(r) => `${r.name} ${r.channel_name} ${personText(r.owner)}`}
            empty={
              <Empty icon={IconGitBranch} title="No repositories yet">
                Make one here. Those that members make in Buzz are listed too.
              </Empty>
            }
          />
        )}
      </Loaded>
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
      <Button size="xs" variant="default" px="xs" onClick={showSteps}>
        Clone
      </Button>
      <RowMenu of={name}>
        <Menu.Item color="red" onClick={remove}>
          Delete
        </Menu.Item>
      </RowMenu>
    </Group>
  );
}
