/** Blossom's libraries against the built program, each used as its own manual says. */
import { Actions, createAuthEvent, createUploadAuth } from "blossom-client-sdk";
import { BlossomClient } from "nostr-tools/nipb7";
import { PlainKeySigner } from "nostr-tools/signer";
import { Key } from "../nostr";
import { expect, test } from "../skep";

test("blossom-client-sdk and nostr-tools upload, read, list and delete", async ({ skep }) => {
  const [ada, bo, stranger] = [new Key(), new Key(), new Key()];
  for (const { pubkey } of [ada, bo]) await skep.control("POST", "/members", { key: pubkey });
  const server = skep.httpUrl;

  await test.step("blossom-client-sdk", async () => {
    const sign = async (draft) => ada.sign(draft);
    const allow = (verb) => ({
      onAuth: (_, blobs) => createAuthEvent(sign, verb, { blobs, servers: server, message: verb }),
    });

    const first = await Actions.uploadBlob(server, new Blob(["41 kg"]), allow("upload"));
    const servers = await Actions.multiServerUpload([server], new Blob(["12 frames"]), {
      onAuth: (_, hash) => createUploadAuth(sign, hash),
    });
    const second = servers.get(server);
    const reply = await Actions.downloadBlob(server, first.sha256, allow("get"));
    expect(await reply.text()).toBe("41 kg");

    const pages = [];
    for await (const page of Actions.iterateBlobs(server, ada.pubkey, {
      ...allow("list"),
      limit: 1,
    }))
      pages.push(page[0].sha256);
    expect(pages.toSorted()).toEqual([first.sha256, second.sha256].toSorted());

    expect(await Actions.deleteBlob(server, first.sha256, allow("delete"))).toBe(true);
    await expect(Actions.downloadBlob(server, first.sha256, allow("get"))).rejects.toThrow(
      "not found",
    );
  });

  await test.step("nostr-tools", async () => {
    const clientOf = (key: Key) => new BlossomClient(server, new PlainKeySigner(key.secret));
    const client = clientOf(bo);
    const { sha256 } = await client.uploadBlob(new Blob(["3 hives"]), "text/plain");
    expect(Buffer.from(await client.download(sha256)).toString()).toBe("3 hives");
    expect(await client.list()).toMatchObject([{ sha256 }]);

    await expect(clientOf(stranger).download(sha256)).rejects.toThrow("403");
    await expect(clientOf(stranger).uploadBlob(new Blob(["x"]))).rejects.toThrow(
      "membership required",
    );
    await expect(clientOf(ada).delete(sha256)).rejects.toThrow("only a key that uploaded");

    await client.delete(sha256);
    expect(await client.list()).toEqual([]);
  });
});
