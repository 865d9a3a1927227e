const units = ["B", "kB", "MB", "GB", "TB"];

/** A number of bytes in the units that the command line prints: "840 kB", "1.2 GB". */
export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${units[power]}`;
}
