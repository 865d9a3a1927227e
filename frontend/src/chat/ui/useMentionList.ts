import { type KeyboardEvent, type RefObject, useState } from "react";
import type { Draft } from "../state/draft";
import type { Person } from "../state/people";
import { fits } from "./words";

/** The people who fit the `@name` that is being typed. */
export interface MentionList {
  options: Person[];
  active?: Person;
  pick(person: Person): void;
  /** Looks at the text before the caret again. */
  refresh(): void;
  /** Handles a key, and tells whether it was meant for the list. */
  takes(event: KeyboardEvent): boolean;
}

/** Completes names in the text field of a draft. */
export function useMentionList(
  field: RefObject<HTMLTextAreaElement | null>,
  draft: Draft,
  people: Person[],
): MentionList {
  const [typed, setTyped] = useState<string>();
  const [steps, setSteps] = useState(0);
  // A name in full, with its space, is finished.
  const finished = typed?.endsWith(" ") && people.some(({ name }) => `${name} ` === typed);
  const offered = typed !== undefined && !finished && draft.writing.text.includes(`@${typed}`);
  const options = offered
    ? people.filter(({ name, named }) => named && fits(name, typed)).slice(0, 6)
    : [];
  const active = options.at(steps % options.length);

  const refresh = (): void => {
    const before = field.current?.value.slice(0, field.current.selectionStart) ?? "";
    const name = /(?:^|[\s(])@((?! )[^@\n]{0,30})$/.exec(before.slice(-40))?.[1];
    if (name !== typed) setSteps(0);
    setTyped(name);
  };
  const pick = ({ name, pubkey }: Person): void => {
    if (!field.current) return;
    const caret = field.current.selectionStart;
    field.current.setRangeText(`${name} `, caret - (typed?.length ?? 0), caret, "end");
    draft.write({ text: field.current.value, mentions: [pubkey, ...draft.writing.mentions] });
    setTyped(undefined);
  };
  const takes = ({ key }: KeyboardEvent): boolean => {
    if (!active) return false;
    if (key === "ArrowDown" || key === "ArrowUp") setSteps(steps + (key === "ArrowUp" ? -1 : 1));
    else if (key === "Enter" || key === "Tab") pick(active);
    else if (key === "Escape") setTyped(undefined);
    else return false;
    return true;
  };
  return { options, active, pick, refresh, takes };
}
