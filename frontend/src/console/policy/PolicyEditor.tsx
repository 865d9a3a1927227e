import { Button, Card, Checkbox, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Policy } from "../api/generated";
import { confirm } from "../ui/dialogs";
import { useDraft } from "../ui/draft";
import { Notice } from "../ui/states";
import { Dimmed } from "../ui/text";
import { MarkdownField } from "./MarkdownField";

/** Enough of a version's hash to tell it from the others. */
export function shortVersion(version: string): string {
  return version.slice(0, 8);
}

/** The policy's texts and its age statement, saved together as one version. */
export function PolicyEditor({ saved }: { saved: Policy }): ReactNode {
  const { version, ...texts } = saved;
  const { draft, changed, outdated, edit, discard } = useDraft("policy", texts);
  const save = (): void =>
    confirm({
      title: "Save as a new version?",
      body: "From now on, people who join must accept this version. Members stay in, and are not asked again.",
      submit: outdated ? "Overwrite the newer version" : "Save new version",
      action: () => api.setPolicy(draft).then(discard),
    });
  const remove = (): void =>
    confirm({
      title: "Remove the join policy?",
      body: "Its texts are deleted, and people join without accepting anything.",
      submit: "Remove policy",
      danger: true,
      action: () => api.clearPolicy().then(discard),
    });
  return (
    <Card>
      <Stack>
        <MarkdownField
          label="Terms of service"
          value={draft.terms_markdown}
          onChange={(text) => edit({ terms_markdown: text })}
        />
        <MarkdownField
          label="Privacy notice"
          value={draft.privacy_markdown}
          onChange={(text) => edit({ privacy_markdown: text })}
        />
        <Checkbox
          label="Ask people to confirm their age"
          checked={draft.age_attestation_required}
          onChange={(event) => edit({ age_attestation_required: event.currentTarget.checked })}
        />
        {outdated && (
          <Notice>
            The policy has changed since you began this draft. Saving overwrites that change;
            discard the draft to see it.
          </Notice>
        )}
        <Group gap="xs">
          <Dimmed flex={1}>{changed ? "Saving makes a new version." : inForce(version)}</Dimmed>
          {(changed || version) && (
            <Button variant="default" onClick={changed ? discard : remove}>
              {changed ? "Discard changes" : "Remove…"}
            </Button>
          )}
          <Button disabled={!changed} onClick={save}>
            Save…
          </Button>
        </Group>
      </Stack>
    </Card>
  );
}

function inForce(version: string): string {
  return version ? `Version ${shortVersion(version)} is in force.` : "No policy is in force.";
}
