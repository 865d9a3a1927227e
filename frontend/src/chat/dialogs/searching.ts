import { decode } from "nostr-tools/nip19";
import { type Filter, isHex32 } from "../nostr/events";
import { query } from "../nostr/http";
import { messageKinds } from "../nostr/kinds";
import { withEdits } from "../state/edits";
import type { Message } from "../state/messages";
import type { Session } from "../state/session";
import { fold } from "../ui/fold";
import { nameOf } from "../ui/words";

/** How many messages a search gives at a time. */
export const searchPage = 40;

/** What was typed into the search field, taken apart. */
export interface Search {
  words: string;
  /** The keys that `from:` names, and the channels that `in:` names. */
  from: string[];
  in: string[];
}

interface Candidate {
  id: string;
  name: string;
}

/** Reads `from:` and `in:` out of a text. Throws if one names nobody or nothing. */
export function parseSearch(session: Session, typed: string): Search {
  const candidates = {
    from: [
      { id: session.me.pubkey, name: "me" },
      ...session.people.all().flatMap(({ pubkey, name, ownName }) => [
        { id: pubkey, name },
        { id: pubkey, name: ownName },
      ]),
    ],
    in: session.channels.all().map((it) => ({ id: it.id, name: nameOf(session, it) })),
  };
  const search: Search = { words: "", from: [], in: [] };

  let rest = typed;
  for (let found = nextOperator(rest); found; found = nextOperator(rest)) {
    const operator = found[1]?.toLowerCase() === "in" ? "in" : "from";
    search.words += `${rest.slice(0, found.index)} `;
    rest = rest.slice(found.index + found[0].length);

    const { value, length } = valueAt(rest, candidates[operator]);
    rest = rest.slice(length);
    if (!value) continue;

    const key = operator === "from" && keyIn(value);
    const ids = key ? [key] : named(value, candidates[operator]);
    if (ids.length === 0) {
      throw new Error(`${operator === "in" ? "No channel" : "Nobody"} is called “${value}”.`);
    }
    search[operator].push(...ids);
  }

  search.words = (search.words + rest).trim();
  return search;
}

/** One page of the messages that match a search. The first is 1. */
export async function findMessages(
  session: Session,
  search: Search,
  page: number,
): Promise<Message[]> {
  const filter: Filter = { kinds: messageKinds, limit: searchPage, page };
  if (search.words) Object.assign(filter, { search: search.words, search_mode: "prefix" });
  if (search.from.length > 0) filter.authors = search.from;
  if (search.in.length > 0) filter["#h"] = search.in;

  return withEdits(session.me, await query(session.me, filter));
}

function nextOperator(text: string): RegExpExecArray | null {
  return /(?:^|\s)(from|in):\s*[@#]?/i.exec(text);
}

// A name with spaces may be in quotes, but need not be if it is written in full.
function valueAt(text: string, candidates: Candidate[]): { value: string; length: number } {
  const quoted = /^["“„]([^"“”]*)["“”]?/.exec(text);
  if (quoted) return { value: quoted[1]?.trim() ?? "", length: quoted[0].length };

  const names = new Set(candidates.map(({ name }) => fold(name)));
  const ends = [...text.matchAll(/\S+/g)].map((word) => word.index + word[0].length);
  const length = ends.findLast((end) => names.has(fold(text.slice(0, end)))) ?? ends[0] ?? 0;
  return { value: text.slice(0, length), length };
}

// Those with that very name or, failing any, with a word that starts so.
function named(value: string, candidates: Candidate[]): string[] {
  const wanted = fold(value);
  const exact = candidates.filter(({ name }) => fold(name) === wanted);
  const near = candidates.filter(({ name }) => ` ${fold(name)}`.includes(` ${wanted}`));
  return [...new Set((exact.length > 0 ? exact : near).map(({ id }) => id))];
}

function keyIn(value: string): string | undefined {
  const text = value.toLowerCase();
  if (isHex32(text)) return text;

  try {
    const { type, data } = decode(text);
    return type === "npub" ? data : undefined;
  } catch {
    return undefined;
  }
}
