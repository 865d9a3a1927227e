import { Stack, Tabs, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api, type Saved } from "../api/generated";
import { ChannelSelect } from "../channels/selects";
import { CopyField, SecretPanel } from "../ui/copy";
import { ActionForm } from "../ui/dialogs";
import { Notice } from "../ui/states";

/** Wide enough for a webhook's URL on one line. */
export const secretDialogWidth = 680;

/** The form that makes a webhook, and then shows its secret. */
export function NewWebhook(): ReactNode {
  const form = useForm({ initialValues: { name: "", channel: "", text: "" } });
  return (
    <ActionForm
      submit="Create webhook"
      action={() => api.createWebhook(form.values)}
      result={(saved) => <HookSecret {...saved} />}
    >
      <TextInput
        label="Name"
        placeholder="Deploys"
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <ChannelSelect
        description="This computer joins the channel, and its members see that."
        required
        {...form.getInputProps("channel")}
      />
      <Textarea
        label="Message"
        description="Leave it empty to post the caller’s own message, or a line about its event or alert."
        placeholder="{{trigger.sender.login}} pushed to {{trigger.repository.name}}"
        autosize
        {...form.getInputProps("text")}
      />
    </ActionForm>
  );
}

/** A webhook's URL and secret, with ready ways to call it. */
export function HookSecret(saved: Saved): ReactNode {
  return (
    <SecretPanel what="the secret">
      <CopyField label="URL" value={saved.url} />
      <CopyField
        label="Secret"
        hint="It goes in the sender’s field for a secret, a token or a password."
        value={saved.secret}
      />
      <Tabs defaultValue="curl">
        <Tabs.List mb="xs">
          <Tabs.Tab value="curl">curl</Tabs.Tab>
          <Tabs.Tab value="github">GitHub Actions</Tabs.Tab>
          <Tabs.Tab value="chat">Slack or Discord</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="chat">
          <Stack gap="xs">
            <CopyField label="For a sender made for Slack or Mattermost" value={saved.slack_url} />
            <CopyField label="For a sender made for Discord" value={saved.discord_url} />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="curl">
          <CopyField label="Command" value={saved.curl} />
        </Tabs.Panel>
        <Tabs.Panel value="github">
          <Stack gap="xs">
            {!saved.public && (
              <Notice>
                This relay has no public URL, so GitHub and other cloud services cannot reach it. A
                runner on your own network may. Set a public URL in Settings.
              </Notice>
            )}
            <CopyField
              label="Workflow step"
              hint="Save the secret in the repository as SKEP_WEBHOOK_SECRET."
              value={saved.github_step}
            />
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </SecretPanel>
  );
}
