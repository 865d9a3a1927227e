let skew = 0;

/** The relay's time in Unix seconds. It refuses signatures from a clock a minute off. */
export function now(): number {
  return Math.floor((Date.now() + skew) / 1000);
}

/** Follows the clock of the relay that sent a response, if this device's own is far from it. */
export function followClock(response: Response): void {
  const difference = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  // The header has whole seconds and takes time to arrive, so a small difference is noise.
  skew = Math.abs(difference) > 5000 ? difference : 0;
}

/** Resolves after that many milliseconds. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
