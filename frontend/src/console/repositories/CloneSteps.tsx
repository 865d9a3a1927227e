import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Repository } from "../api/generated";
import { api } from "../api/generated";
import { useGet } from "../api/hooks";
import { CopyField } from "../ui/copy";
import { Loaded, Notice } from "../ui/states";

/** The lines that a teammate pastes to clone a repository. */
export function CloneSteps({ repository }: { repository: Repository }): ReactNode {
  return (
    <Loaded query={useGet(api.getGit)}>
      {(git) => (
        <Stack>
          {repository.channel_id ? (
            <Text size="sm">
              For members of #{repository.channel_name}. They need git {git.client_version} or newer
              and the skep command.
            </Text>
          ) : (
            <Notice>Nobody can clone it until its owner binds it to a channel.</Notice>
          )}
          <CopyField
            label="Key command"
            hint="Once, with their secret key (nsec) saved in that file, which only they may read."
            value={git.key_command}
          />
          <CopyField label="Clone command" value={repository.clone_command} />
          <CopyField label="Address" value={repository.clone_url} />
        </Stack>
      )}
    </Loaded>
  );
}
