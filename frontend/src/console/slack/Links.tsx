import { Checkbox, Group, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { api, type ImportedPerson, type ImportLink } from "../api/generated";
import { OfferToShare } from "../sharing/InviteReach";
import { CopyButton, CopyField, SecretPanel } from "../ui/copy";
import { ActionForm, closeDialog, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";

/** Makes the link by which one person claims their history, or those of all who wait. */
export function openLinks(person?: ImportedPerson): void {
  closeDialog();
  openDialog(person ? `Link for ${nameOf(person)}` : "Make links", <LinksForm person={person} />);
}

function LinksForm({ person }: { person?: ImportedPerson }): ReactNode {
  const [renew, setRenew] = useInputState(false);
  const action = async (): Promise<ImportLink[]> => {
    const links = await api.createImportLinks({ person: person?.pubkey, renew });
    if (links.length === 0) throw new Error("Nobody is waiting without a link.");
    return links;
  };

  return (
    <ActionForm
      submit={person ? "Make link" : "Make links"}
      action={action}
      result={(links) => <Links links={links} />}
    >
      <Text size="sm">
        A link lets its person in, and opens their private channels and DMs, so send it to them
        alone. It works once, within 30 days.
        {!!person?.link_expires_at && " Their earlier link stops working."}
      </Text>
      <OfferToShare what={person ? "the link" : "the links"} />
      {!person && (
        <Checkbox
          label="Also replace the links that still work"
          checked={renew}
          onChange={setRenew}
        />
      )}
    </ActionForm>
  );
}

function Links({ links }: { links: ImportLink[] }): ReactNode {
  const lines = links.map((link) => `${nameOf(link)} (${link.slack_id}): ${link.url}`);
  return (
    <SecretPanel what={links.length > 1 ? "each link" : "the link"}>
      {links.length > 1 && (
        <Group justify="flex-end" gap="xs">
          <Text size="sm">All, with their names</Text>
          <CopyButton label="All links" value={lines.join("\n")} />
        </Group>
      )}
      {links.map((link) => (
        <CopyField key={link.pubkey} label={nameOf(link)} hint={link.slack_id} value={link.url} />
      ))}
    </SecretPanel>
  );
}
