// Letters that Unicode does not take apart, as the relay's search spells them.
const plainLetters: Record<string, string> = {
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ħ: "h",
  ŧ: "t",
  ı: "i",
  ß: "ss",
  ς: "σ",
};

/** A text without its differences of case, width and accents. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|[\u00ad\u0640]/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => plainLetters[letter] ?? letter);
}

/** Where a text first has a word, however either is written; undefined if nowhere. */
export function locate(word: string, text: string): { start: number; end: number } | undefined {
  // For each unit of the folded text, where its character starts and ends in the text.
  const places: { start: number; end: number }[] = [];
  let folded = "";
  for (const { 0: character, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    folded += fold(character);
    while (places.length < folded.length) {
      places.push({ start: index, end: index + character.length });
    }
  }

  const wanted = fold(word);
  const at = wanted ? folded.indexOf(wanted) : -1;
  const first = places[at];
  const last = places[at + wanted.length - 1];
  return first && last && { start: first.start, end: last.end };
}
