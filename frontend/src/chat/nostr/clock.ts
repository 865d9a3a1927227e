// In seconds.
const longestWait = 5;

// In milliseconds.
let skew = 0;

/** The relay's time in Unix seconds. It refuses signatures from a clock a minute off. */
export function now(): number {
  return Math.floor((Date.now() + skew) / 1000);
}

/** Follows the clock of the relay that answered a request, made at that time by this device's. */
export function followClock(response: Response, asked: number): void {
  const date = Date.parse(response.headers.get("Date") ?? "");
  if (Number.isNaN(date)) return;

  // The header has whole seconds and takes time to arrive, so it only sets bounds.
  const least = date - Date.now();
  const most = date + 1000 - asked;
  if (skew < least || skew > most) skew = least;
}

/** Waits until it is that time, unless that is more than a few seconds away. */
export async function waitUntil(time: number): Promise<void> {
  while (now() < time && time - now() <= longestWait) await pause(time * 1000 - Date.now() - skew);
}

/**
 * The date for an event that replaces one of that time. Other clients choose between two of one
 * second by id, so this waits for the next. It is ahead of the clock only if the old one is.
 */
export async function dateAfter(time: number): Promise<number> {
  await waitUntil(time + 1);
  if (now() < time) await waitUntil(now() + 1); // Or each version would be further ahead.
  return Math.max(now(), time + 1);
}

/** Resolves after that many milliseconds. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
