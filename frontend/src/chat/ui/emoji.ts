import { nameToEmoji } from "gemoji";

/** An emoji, with one of the names that GitHub gives it. */
export interface Emoji {
  name: string;
  emoji: string;
}

const all: Emoji[] = Object.entries(nameToEmoji)
  .map(([name, emoji]) => ({ name, emoji }))
  .sort((a, b) => a.name.length - b.name.length);

/** The emoji that fit `:par` or a whole `:name:`, the closest first. */
export function findEmoji(typed: string): Emoji[] {
  const wanted = typed.slice(1).toLowerCase();
  const starting = all.filter(({ name }) => `${name}:`.startsWith(wanted));
  const byLaterWord = all.filter(({ name }) => `${name}:`.includes(`_${wanted}`));
  return [...new Map([...starting, ...byLaterWord].map((it) => [it.emoji, it])).values()];
}
