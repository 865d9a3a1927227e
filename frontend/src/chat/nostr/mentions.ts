import { npubEncode } from "nostr-tools/nip19";
import { isHex32, type NostrEvent, tagValue, tagValues } from "./events";

/** Somebody who can be mentioned. */
export interface Named {
  pubkey: string;
  name: string;
  /** The name without the mark that tells namesakes apart, as other apps write it. */
  ownName?: string;
}

/**
 * What `@channel` mentions. The event has an ordinary `p` tag for each person in the channel, so
 * every app takes it for a mention of them.
 */
export const everybody: Named = { pubkey: "channel", name: "channel" };

/** One `@name` in a text. */
export interface Mention {
  start: number;
  end: number;
  pubkey: string;
}

/** An `@name` that calls nobody, since nobody has it or several do. */
export interface Miss {
  name: string;
  shared: boolean;
}

/** An `@name`, and all whom it fits. */
interface Found {
  start: number;
  end: number;
  keys: string[];
}

// The relay finds mentions by the same patterns, and one file of cases holds both to them.
const verbatim = /```[\s\S]*?(?:```|$)|``[^\n]*?``|`[^`\n]*`|https?:\/\/[^\s<>()|]+|\\@/gi;
// In these scripts the next word may touch a name.
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const letter = String.raw`[^\p{C}\p{M}\p{P}\p{S}\p{Z}${unspaced}]`;
// An @, with the part before it if it is that of an email address.
const sign = new RegExp(`(${letter}_*)?@`, "gu");
// The rest of a longer name, as "-2" is after "agent".
const goesOn = new RegExp(String.raw`^(?:\p{M}|(?:_*|[.-])${letter})`, "u");
const word = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:_+|[.-])[\p{L}\p{M}\p{N}]+)*/u;

const mostSigns = 500;
const mostMisses = 10;

/**
 * The keys that an event calls for. The first `p` tag of a workflow's post only says whose it is; a
 * post that does call its owner has that tag twice.
 */
export function mentionedIn(event: NostrEvent): string[] {
  return tagValues(event, "p").slice(tagValue(event, "buzz:workflow") ? 1 : 0);
}

/** Whether an event calls for that key. */
export function callsFor(event: NostrEvent, { pubkey }: { pubkey: string }): boolean {
  return mentionedIn(event).includes(pubkey);
}

/** Finds the `@name`s of those people in a text. Among equal names, the first of the list wins. */
export function findMentions(text: string, people: Named[]): Mention[] {
  return scan(text, [people]).flatMap(({ start, end, keys: [pubkey] }) =>
    pubkey ? { start, end, pubkey } : [],
  );
}

/**
 * Whom a Markdown text mentions outside its code and links, and its names that call nobody. A name is
 * looked for in one group of people after the other.
 */
export function readMentions(
  markdown: string,
  groups: Named[][],
): { keys: string[]; misses: Miss[] } {
  const prose = markdown.replace(verbatim, " ");
  const called = new Set<string>();
  const misses = new Map<string, Miss>();
  for (const { start, end, keys } of scan(prose, groups)) {
    const name = prose.slice(start + 1, end);
    if (keys[0] && keys.length === 1) called.add(keys[0]);
    else misses.set(name.toLowerCase(), { name, shared: keys.length > 0 });
  }
  return { keys: [...called], misses: [...misses.values()].slice(0, mostMisses) };
}

// Names may hold spaces, so the longest that fits wins. One that fits nobody ends with its first word.
function scan(text: string, groups: Named[][]): Found[] {
  const names = namesOf(groups, /@npub1/i.test(text));
  const lengths = [...new Set([...names.keys()].map(({ length }) => length))].sort((a, b) => b - a);
  const found: Found[] = [];
  let signs = 0;
  for (const match of text.matchAll(sign)) {
    if (++signs > mostSigns) break;

    const start = match.index + match[0].length - 1;
    const done = found.at(-1)?.end ?? 0;
    const inAddress = match[1] && start !== done; // "@ann@bob" is two names.
    if (inAddress || start < done) continue;

    const rest = text.slice(start + 1);
    const keysAt = (length: number): string[] =>
      names.get(rest.slice(0, length).toLowerCase()) ?? [];
    const fits = lengths.find(
      (length) => length <= rest.length && keysAt(length)[0] && !goesOn.test(rest.slice(length)),
    );

    const length = fits ?? word.exec(rest)?.[0].length;
    if (length) found.push({ start, end: start + 1 + length, keys: fits ? keysAt(fits) : [] });
  }
  return found;
}

// For each name in lower case, the keys that have it in the first group where any does.
function namesOf(groups: Named[][], withNpubs: boolean): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const group of groups) {
    const taken = new Set(names.keys());
    for (const { pubkey, name, ownName } of group) {
      const npub = withNpubs && isHex32(pubkey) ? npubEncode(pubkey) : "";
      for (const spelling of [name, ownName ?? "", npub].map((it) => it.toLowerCase())) {
        const keys = names.get(spelling) ?? [];
        if (!spelling || taken.has(spelling) || keys.includes(pubkey)) continue;
        names.set(spelling, [...keys, pubkey]);
      }
    }
  }
  return names;
}
