import { Box, Group, TextInput, type TextInputProps } from "@mantine/core";
import { IconDeviceLaptop, IconUser } from "@tabler/icons-react";
import { npubEncode } from "nostr-tools/nip19";
import type { ReactNode } from "react";
import { hueOf, shortNpub } from "../../shared/keys";
import type { Person } from "../api/generated";
import { useStatus } from "../api/status";
import { Emphasized, SmallPrint } from "./text";
import classes from "./ui.module.css";

/** What to call a key in a sentence. */
export function nameOf({ name, pubkey }: Pick<Person, "name" | "pubkey">): string {
  return name || shortNpub(pubkey);
}

/** The text that a search for a person looks through. */
export function personText({ name, npub, pubkey }: Person): string {
  return `${name} ${npub} ${pubkey}`;
}

/** A key's name above its short npub. Anyone can take any name, so the npub always shows. */
export function KeyLabel({ pubkey, name = "" }: { pubkey: string; name?: string }): ReactNode {
  const isHost = useStatus().host_pubkey === pubkey;
  const initial = [...name.trim()][0]?.toUpperCase() ?? <IconUser size={16} />;
  return (
    <Group gap="xs" wrap="nowrap">
      <Box className={classes.cell} style={{ "--hue": isHost ? 42 : hueOf(pubkey) }} aria-hidden>
        {isHost ? <IconDeviceLaptop size={16} /> : initial}
      </Box>
      <Box miw={0}>
        <Emphasized lh={1.3} c={name || isHost ? undefined : "dimmed"} truncate>
          {isHost ? "This computer" : name || "No name yet"}
        </Emphasized>
        <SmallPrint ff="monospace" title={npubEncode(pubkey)} truncate>
          {shortNpub(pubkey)}
        </SmallPrint>
      </Box>
    </Group>
  );
}

/** A field for a public key. The relay reads the key; this only keeps a secret one from leaving. */
export function KeyInput(props: TextInputProps): ReactNode {
  const mistake = /nsec1/i.test(String(props.value))
    ? "That is a secret key. Keep it private, and paste the public one, which starts with npub."
    : "";
  return (
    <TextInput
      label="Public key"
      placeholder="npub1… or hex"
      autoComplete="off"
      spellCheck={false}
      classNames={{ input: classes.keyInput }}
      ref={(input) => input?.setCustomValidity(mistake)}
      {...props}
      error={mistake || props.error}
    />
  );
}
