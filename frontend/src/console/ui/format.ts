/** A count with its noun: "1 member", "5,000 members". */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** The text with a capital first letter. */
export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A message that was written for a terminal, as a sentence. */
export function sentence(text: string): string {
  return capital(text) + (/[.!?]$/.test(text) ? "" : ".");
}

const relative = new Intl.RelativeTimeFormat("en");
const units = [
  ["year", 365 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Unix seconds as a distance from now: "3 days ago", "in 1 hour". */
export function fromNow(at: number): string {
  const seconds = at - Date.now() / 1000;
  const fit = units.find(([, size]) => Math.abs(seconds) >= size * 0.98);
  if (fit) return relative.format(Math.round(seconds / fit[1]), fit[0]);
  return seconds > 5 ? "in under a minute" : "just now";
}
