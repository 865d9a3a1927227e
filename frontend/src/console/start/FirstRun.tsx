import { Button, Card, Stack, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useInputState } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/generated";
import { useStatus } from "../api/status";
import { AutoBackupsForm } from "../backup/AutoBackups";
import { openRestore } from "../backup/forms";
import { ReachChoice } from "../sharing/ReachChoice";
import { type Audience, useSharing } from "../sharing/sharing";
import { openSlackImport } from "../slack/ImportSlack";
import { KeyInput } from "../ui/keys";
import { Failure } from "../ui/states";
import { Splash } from "./Splash";

/** Asks what a new community needs, or brings back an old one. */
export function FirstRun(): ReactNode {
  const { agents_via_owner } = useStatus();
  const form = useForm({ initialValues: { name: "", owner: "", agents_via_owner } });
  const sharing = useSharing().data;
  const [chosen, setChosen] = useState<Audience>();
  const [fromSlack, setFromSlack] = useInputState(false);
  const setup = useMutation({
    mutationFn: async () => {
      // This goes first, since the form is gone once the community is set up.
      if (chosen && chosen !== sharing?.reach) {
        await api.chooseReach({ reach: chosen, tailnet_only: sharing?.tailnet_only });
      }
      await api.setUp(form.values);
      modals.open({
        title: "Back up automatically",
        children: <AutoBackupsForm cancel="Not now" />,
        size: 540,
        // A dialog that opened any sooner would be closed with this one.
        onClose: () => fromSlack && setTimeout(openSlackImport),
      });
    },
  });
  return (
    <Splash title="Welcome to Skep" lead="A home for your team's chat, on this computer.">
      <Card padding="lg" component="form" onSubmit={form.onSubmit(() => setup.mutate())}>
        <Stack>
          <TextInput
            label="Community name"
            description="People see it when you invite them."
            required
            autoFocus
            {...form.getInputProps("name")}
          />
          <KeyInput
            label="Your public key (optional)"
            description="If you already use Buzz or another Nostr app, this makes you the owner there."
            {...form.getInputProps("owner")}
          />
          <Switch
            label="Let members bring their agents"
            description="An agent that a member vouches for gets in without an invite of its own."
            {...form.getInputProps("agents_via_owner", { type: "checkbox" })}
          />
          <Switch
            label="Bring our history from Slack"
            description="A later step asks for your workspace's export."
            checked={fromSlack}
            onChange={setFromSlack}
          />
          <ReachChoice value={chosen ?? sharing?.reach ?? "computer"} onChange={setChosen} />
          <Failure error={setup.error} />
          <Button type="submit" loading={setup.isPending}>
            Create community
          </Button>
        </Stack>
      </Card>
      <Button variant="subtle" mx="auto" onClick={() => openRestore({ firstRun: true })}>
        Restore from a backup
      </Button>
    </Splash>
  );
}
