/** nostr-tools' NIP-29 against the built program. */
import * as nip29 from "nostr-tools/nip29";
import { Key, watch } from "../nostr";
import { expect, test } from "../skep";

test("nostr-tools makes a group, names it, and invites to it", async ({ skep }) => {
  const [ada, bo] = [new Key(), new Key()];
  for (const { pubkey } of [ada, bo]) await skep.control("POST", "/members", { key: pubkey });
  const [hers, his] = [await ada.connect(skep.url), await bo.connect(skep.url)];
  const id = crypto.randomUUID();
  const joins = await watch(hers, { kinds: [9000] });

  await hers.publish(ada.sign(nip29.generateCreateGroupEventTemplate(id)));
  const metadata = { id, name: "Queens", isPrivate: true };
  await hers.publish(ada.sign(nip29.generateEditGroupMetadataEventTemplate({ metadata })));
  await hers.publish(ada.sign(nip29.generateCreateInviteEventTemplate(id, "royal-jelly")));

  const join = (code?: string, reason?: string) =>
    his.publish(bo.sign(nip29.generateGroupJoinRequestEventTemplate(id, code, reason)));
  await expect(join()).rejects.toThrow("restricted:");
  await join("royal-jelly");
  await expect(join("royal-jelly", "again")).rejects.toThrow("duplicate:");
  await expect.poll(() => joins.flatMap(({ tags }) => tags.flat())).toContain(bo.pubkey);

  const group = await nip29.loadGroup({
    pool: { get: async (_, filter) => (await watch(his, filter))[0] },
    groupReference: { id, host: skep.url },
    normalizedRelayURL: skep.url,
  });
  expect(group.metadata).toMatchObject({ name: "Queens", isPrivate: true, isClosed: true });
  expect(group.members.map(({ pubkey }) => pubkey)).toEqual([ada.pubkey, bo.pubkey]);
  for (const relay of [hers, his]) relay.close();
});
