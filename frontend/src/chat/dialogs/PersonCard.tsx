import { npubEncode } from "nostr-tools/nip19";
import type { ReactElement } from "react";
import type { Person } from "../state/people";
import { Avatar, PersonMark } from "../ui/Avatar";

/** Who somebody is, down to the key. */
export function PersonCard({ person, note }: { person: Person; note: string }): ReactElement {
  return (
    <div className="person-card">
      <Avatar person={person} size={56} showPresence />
      <div>
        <h3>
          {person.name} <PersonMark person={person} />
        </h3>
        <p>{note}</p>
        <small>{npubEncode(person.pubkey)}</small>
      </div>
    </div>
  );
}

/** A role as it is shown beside a name; nothing for the ordinary ones. */
export function roleName(role = ""): string {
  return { owner: "Owner", admin: "Admin" }[role] ?? "";
}
