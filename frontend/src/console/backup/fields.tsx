import { Button, Group, PasswordInput, type PasswordInputProps, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction } from "../api/hooks";

interface FolderFieldProps {
  description: string;
  value: string;
  onChange: (folder: string) => void;
  autoFocus?: boolean;
}

/** A folder's path. The window can also ask for it; a browser never learns one. */
export function FolderField(props: FolderFieldProps): ReactNode {
  const { description, value, onChange, autoFocus } = props;
  const choose = useAction(async () => onChange((await api.chooseBackupFolder()).path || value));
  return (
    <Group align="flex-end" gap="xs" wrap="nowrap">
      <TextInput
        label="Backup folder"
        description={description}
        placeholder="~/Dropbox/Skep"
        flex={1}
        required
        spellCheck={false}
        data-autofocus={autoFocus}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
      {window.runtime && (
        <Button variant="default" onClick={() => choose.mutate()}>
          Choose…
        </Button>
      )}
    </Group>
  );
}

interface NewPassphraseProps {
  inputProps: (name: "passphrase" | "again") => PasswordInputProps;
  autoFocus?: boolean;
}

/** Asks for a new backup's passphrase, twice. */
export function NewPassphrase({ inputProps, autoFocus }: NewPassphraseProps): ReactNode {
  return (
    <>
      <PasswordInput
        label="Passphrase"
        description="Nothing can open a backup without it, and Skep does not keep it."
        autoComplete="new-password"
        required
        data-autofocus={autoFocus}
        {...inputProps("passphrase")}
      />
      <PasswordInput
        label="Once more"
        autoComplete="new-password"
        required
        {...inputProps("again")}
      />
    </>
  );
}

/** Returns what was typed in NewPassphrase, or throws if the two differ. */
export function samePassphrase(typed: { passphrase: string; again: string }): string {
  if (typed.passphrase.trim() !== typed.again.trim()) {
    throw new Error("The two passphrases differ.");
  }
  return typed.passphrase;
}
