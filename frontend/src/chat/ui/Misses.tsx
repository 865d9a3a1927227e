import { IconX } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Miss } from "../nostr/mentions";
import { IconButton } from "./Form";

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
