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

/**
 * Finds the `@name`s of those people in a text, in any letter case. Names may hold spaces, so the
 * longest that fits wins; among equal names, the first of the list does.
 */
export function findMentions(text: string, people: Named[]): Mention[] {
  const longestFirst = people
    .flatMap((person) => [person, { ...person, name: person.ownName || person.name }])
    .sort((a, b) => b.name.length - a.name.length);
  const mentions: Mention[] = [];
  for (const { index: start } of text.matchAll(/@/g)) {
    if (start < (mentions.at(-1)?.end ?? 0) || isLetter(text[start - 1])) continue;
    const endOf = (name: string): number => start + 1 + name.length;
    const person = longestFirst.find(
      ({ name }) =>
        text.slice(start + 1, endOf(name)).toLowerCase() === name.toLowerCase() &&
        !isLetter(text[endOf(name)]),
    );
    if (person) mentions.push({ start, end: endOf(person.name), pubkey: person.pubkey });
  }
  return mentions;
}

/** The keys that a Markdown text mentions outside its code. */
export function mentionedKeys(markdown: string, people: Named[]): string[] {
  const prose = markdown.replace(/```[\s\S]*?(```|$)|`[^`\n]*`/g, " ");
  return findMentions(prose, people).map((mention) => mention.pubkey);
}

function isLetter(character = ""): boolean {
  return /[\p{L}\p{N}]/u.test(character);
}
