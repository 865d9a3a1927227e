import { type KeyboardEvent, type RefObject, useEffect, useState } from "react";
import { everybody } from "../nostr/mentions";
import type { Draft } from "../state/draft";
import type { Person } from "../state/people";
import type { Emoji } from "./emoji";
import { fits } from "./words";

/** One way to finish what is being typed. */
export interface Option {
  /** What takes the place of the typed text. */
  text: string;
  /** What stands beside it in the list, unless it is a person. */
  note?: string;
  person?: Person;
}

/** The options for the `@name` or `:emoji` that is being typed. */
export interface Completion {
  options: Option[];
  active?: Option;
  pick(option: Option): void;
  /** Looks at the text before the caret again. */
  refresh(): void;
  /** Handles a key, and tells whether it was meant for the list. */
  takes(event: KeyboardEvent): boolean;
}

const most = 6;

// An emoji needs two characters, so that Enter still sends ":D".
const unfinishedEmoji = /(?:^|[\s(])(:[\w+-]{2,30}:?)$/;
// A name may hold spaces, so this also fits an emoji that follows a mention.
const unfinishedName = /(?:^|[\s(])(@(?! )[^@\n]{0,30})$/;

/** Completes names and emoji in the text field of a draft. */
export function useCompletion(
  field: RefObject<HTMLTextAreaElement | null>,
  draft: Draft,
  people: Person[],
  inChannel: boolean,
): Completion {
  const [typed, setTyped] = useState("");
  const [steps, setSteps] = useState(0);
  const current = draft.writing.text.includes(typed) ? typed : "";
  const emoji = useEmoji(current.startsWith(":") ? current : "");
  const options = [...mentionOptions(current, people, inChannel), ...emoji].slice(0, most);
  const active = options.at(steps % options.length);

  const refresh = (): void => {
    const before = field.current?.value.slice(0, field.current.selectionStart) ?? "";
    const end = before.slice(-40);
    const word = (unfinishedEmoji.exec(end) ?? unfinishedName.exec(end))?.[1] ?? "";
    if (word !== typed) setSteps(0);
    setTyped(word);
  };

  const pick = ({ text, person }: Option): void => {
    if (!field.current) return;
    const caret = field.current.selectionStart;
    field.current.setRangeText(`${text} `, caret - typed.length, caret, "end");

    const { mentions } = draft.writing;
    draft.write({
      text: field.current.value,
      mentions: person ? [person.pubkey, ...mentions] : mentions,
    });
    setTyped("");
  };

  const takes = ({ key }: KeyboardEvent): boolean => {
    if (!active) return false;
    if (key === "ArrowDown" || key === "ArrowUp") setSteps(steps + (key === "ArrowUp" ? -1 : 1));
    else if (key === "Enter" || key === "Tab") pick(active);
    else if (key === "Escape") setTyped("");
    else return false;
    return true;
  };

  return { options, active, pick, refresh, takes };
}

function mentionOptions(typed: string, people: Person[], inChannel: boolean): Option[] {
  if (!typed.startsWith("@")) return [];

  const options: Option[] = people
    .filter((person) => person.named)
    .map((person) => ({ text: `@${person.name}`, person }));
  if (inChannel) options.push({ text: `@${everybody.name}`, note: "Notifies everybody here" });

  const finished = options.some(({ text }) => `${text} ` === typed);
  return finished ? [] : options.filter(({ text }) => fits(text, typed));
}

// The list of emoji is large, so it is loaded when somebody first looks for one.
function useEmoji(typed: string): Option[] {
  const [find, setFind] = useState<(typed: string) => Emoji[]>();
  useEffect(() => {
    if (!typed) return;
    import("./emoji").then(
      ({ findEmoji }) => setFind(() => findEmoji),
      () => {}, // The text stays as it was typed.
    );
  }, [typed]);

  if (!typed || !find) return [];
  return find(typed).map(({ emoji, name }) => ({ text: emoji, note: `:${name}:` }));
}
