import { Select, type SelectProps } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import { shortNpub } from "../../shared/keys";
import { useMembers } from "./member";

interface Props extends SelectProps {
  /** Keys that are not offered. */
  except?: string[];
}

/** Picks a member by name or npub. Its value is their hex key. */
export function MemberSelect({ except, ...props }: Props): ReactNode {
  const { data: members } = useMembers();
  const options = useMemo(
    () =>
      members?.map(({ pubkey, npub, name, host }) => ({
        value: pubkey,
        label: host ? "This computer" : `${name} ${shortNpub(pubkey)}`.trim(),
        text: `${name} ${npub} ${pubkey}`.toLowerCase(),
      })) ?? [],
    [members],
  );
  const hidden = new Set(except);
  const offered = options.filter((option) => !hidden.has(option.value));
  return (
    <Select
      searchable
      allowDeselect={false}
      placeholder="Name or npub"
      nothingFoundMessage="No such member"
      data={offered}
      filter={({ search }) => {
        const words = search.trim().toLowerCase();
        const matches = offered.filter((o) => `${o.label.toLowerCase()} ${o.text}`.includes(words));
        return matches.slice(0, 25);
      }}
      {...props}
    />
  );
}
