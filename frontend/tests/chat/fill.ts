/** Flags under which one key may fill a channel at once. */
export const unlimited = [
  "--messages-per-min=1000000",
  "--ws-events-per-sec=100000",
  "--api-calls-per-min=100000",
];

/** Has the scout write "note 0." and so on, many to a second. Returns their ids. */
export async function fill(skep, scout, size: number, secondsAgo = 0): Promise<string[]> {
  const relay = await scout.key.connect(skep.url);
  const ids = [];

  for (let first = 0; first < size; first += 20) {
    const created_at = Math.floor(Date.now() / 1000) - secondsAgo;
    const notes = Array.from({ length: Math.min(20, size - first) }, (_, n) =>
      scout.key.sign({
        kind: 9,
        created_at,
        tags: [["h", scout.channel]],
        content: `note ${first + n}. ${"Some **words**. ".repeat((first + n) % 17)}`,
      }),
    );

    await Promise.all(notes.map((note) => relay.publish(note)));
    ids.push(...notes.map(({ id }) => id));
  }

  relay.close();
  return ids;
}
