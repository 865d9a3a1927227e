import { IconX } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Miss } from "../nostr/mentions";
import { addMember } from "../nostr/templates";
import type { Channel } from "../state/channels";
import { isGuest } from "../state/rights";
import { IconButton, PlainButton } from "./buttons";
import { Problem } from "./Form";
import { useAction, useSession } from "./hooks";
import { namesOf } from "./words";

interface Props {
  channel: Channel;
  /** Whom the last message mentioned. */
  mentioned: string[];
  onDismiss(): void;
}

/** Tells somebody that they mentioned people who are not in the channel, and offers to add them. */
export function Outsiders({ channel, mentioned, onDismiss }: Props): ReactNode {
  const session = useSession();
  const { people, connection } = session;
  const action = useAction();
  const outsiders = [...new Set(mentioned)].filter((pubkey) => !channel.members.has(pubkey));
  if (outsiders.length === 0) return null;

  const seen = channel.open && outsiders.every((key) => people.get(key).role !== "guest");
  const add = async (): Promise<void> => {
    for (const pubkey of outsiders) await connection.publish(addMember(channel.id, pubkey));
    onDismiss();
  };

  return (
    <div className="outsiders row-note">
      <span role="status">
        {namesOf(people, outsiders)} {outsiders.length > 1 ? "aren’t" : "isn’t"} in this channel,{" "}
        {seen ? "but will see the mention." : "and can’t see the mention."}
      </span>
      {!isGuest(session) && (
        <PlainButton size="compact-sm" loading={action.busy} onClick={() => action.run(add)}>
          Add to channel
        </PlainButton>
      )}
      <IconButton icon={IconX} label="Dismiss" onClick={onDismiss} />
      <Problem>{action.problem}</Problem>
    </div>
  );
}

/** Tells somebody of the `@name`s in their last message that called nobody. */
export function Misses({ misses, onDismiss }: { misses: Miss[]; onDismiss(): void }): ReactNode {
  if (misses.length === 0) return null;
  return (
    <div className="outsiders row-note">
      <span role="status">{misses.map(sentence).join(" ")}</span>
      <IconButton icon={IconX} label="Dismiss" onClick={onDismiss} />
    </div>
  );
}

function sentence({ name, shared }: Miss): string {
  return shared
    ? `Several people are called @${name}, so none was notified: pick one from the list.`
    : `Nobody here is called @${name.slice(0, 64)}.`;
}
