import { readFile } from "node:fs/promises";
import { expect, field, giveName, message, say, test, useTool } from "./guest";

/** A photo as a phone held upright stores it: on its side, with an Exif note to turn it. */
async function sidewaysPhoto(page) {
  const url = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 400, height: 200 });
    const pen = canvas.getContext("2d");
    pen.fillStyle = "red";
    pen.fillRect(0, 0, 200, 200);
    return canvas.toDataURL("image/jpeg");
  });
  const jpeg = Buffer.from(url.split(",")[1], "base64");
  const orientation = Buffer.from("4d4d002a00000008000101120003000000010006000000000000", "hex");
  const exif = Buffer.concat([Buffer.from("Exif\0\0"), orientation, Buffer.from("GPS 51.5 N")]);
  const segment = Buffer.concat([Buffer.from([0xff, 0xe1, 0, exif.length + 2]), exif]);
  const buffer = Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]);
  return { name: "IMG_20260101.jpg", mimeType: "image/jpeg", buffer };
}

/** Runs in the page: a picture's size, and whether its top right corner is red. */
async function examine(image: HTMLImageElement) {
  await image.decode();
  const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
  pen.drawImage(image, 0, 0);
  const [red] = pen.getImageData(image.naturalWidth - 5, 5, 1, 1).data;
  return [image.naturalWidth, image.naturalHeight, red > 200];
}

const attach = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);

for (const reads of ["link", "auto"]) {
  test(`a photo goes upright and without metadata, and a file comes back, with reads by ${reads}`, async ({
    skep,
    lan,
    guest,
    scout,
  }) => {
    // The uploads are named under an address that is gone by the time they are read again.
    await skep.control("PATCH", "/settings", { "file-reads": reads });
    await skep.control("POST", "/hosts", { url: "http://old.test", preferred: true });
    const page = await guest("Keeper");
    const notes = { name: "notes [1].txt", mimeType: "text/plain", buffer: Buffer.from("41 kg") };
    await attach(page, await sidewaysPhoto(page), notes);
    await say(page, "Hive three");
    await expect.poll(() => scout.read({ kinds: [9] })).toHaveLength(1);
    // The relay takes no photo that has metadata, so this one has lost it.
    const [{ content }] = await scout.read({ kinds: [9] });
    expect(content).toMatch(
      /^Hive three\n!\[image\]\(http:\/\/old\.test\/media\/\w+\.jpg\)\n\[notes \\\[1\\\]\.txt\]\(\S+\)$/,
    );

    await skep.control("DELETE", "/hosts/old.test");
    const reader = await guest("Reader");
    const row = message(reader, "Hive three");
    expect(await row.getByRole("img", { name: "Picture" }).evaluate(examine)).toEqual([
      200,
      400,
      true,
    ]);
    const source = await row.getByRole("img", { name: "Picture" }).evaluate((image) => image.src);
    expect(source).toContain(reads === "link" ? `${lan.origin}/media/` : `blob:${lan.origin}`);

    const download = reader.waitForEvent("download");
    await row.getByRole("button", { name: /notes/ }).click();
    expect((await download).suggestedFilename()).toBe(notes.name);
    expect(await readFile(await (await download).path(), "utf8")).toBe("41 kg");

    await useTool(message(page, "Hive three"), "Edit");
    await page.keyboard.type(", inside\n");
    await expect(message(reader, "(edited)").getByRole("img", { name: "Picture" })).toBeVisible();
  });
}

test("a guest's picture shows on localhost too, as do an avatar, the icon and a bare link", async ({
  skep,
  guest,
  scout,
}) => {
  const page = await guest("Keeper");
  await attach(page, await sidewaysPhoto(page));
  await say(page, "Hive three");
  await expect.poll(() => scout.read({ kinds: [9] })).toHaveLength(1);
  const [{ url }] = await skep.control("GET", "/files");
  expect((await fetch(skep.httpUrl + new URL(url).pathname)).status).toBe(401);

  const content = JSON.stringify({ name: "Scout", picture: url });
  const created_at = Math.floor(Date.now() / 1000) + 1;
  await scout.key.publish(skep.httpUrl, { kind: 0, content, created_at });
  await scout.send(9, `See [the frame](${url})`);
  await skep.control("PUT", "/icon", { icon: url });

  const { code } = await skep.control("POST", "/invites", {});
  await page.goto(`${skep.httpUrl}/chat/#invite=${code}`);
  await giveName(page, "Operator");
  for (const picture of [
    message(page, "Hive three").getByRole("img", { name: "Picture" }),
    message(page, "the frame").locator("img").first(),
    page.locator(".community-icon").first(),
  ])
    expect(await picture.evaluate(examine)).toEqual([200, 400, true]);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "the frame" }).click();
  expect((await download).suggestedFilename()).toMatch(/^\w{64}\.jpg$/);
});

test("animations and screenshots are taken, and a refused file is explained", async ({ guest }) => {
  const page = await guest("Keeper");
  const gif = await readFile(
    `${import.meta.dirname}/../../../relay/feature/media/inspect/testdata/animated.gif`,
  );
  const comment = Buffer.from("\x21\xfe\x06secret\x00\x3b", "latin1");
  await field(page).fill("Look");
  await attach(
    page,
    {
      name: "page.html",
      mimeType: "text/html",
      buffer: Buffer.from("<!DOCTYPE html><html></html>"),
    },
    {
      name: "dance.gif",
      mimeType: "image/gif",
      buffer: Buffer.concat([gif.subarray(0, -1), comment]),
    },
    { name: "screen.png", mimeType: "image/png", buffer: await page.screenshot() },
  );
  await expect(page.getByRole("button", { name: "Remove Picture" })).toHaveCount(2);
  await expect(page.getByRole("alert")).toContainText("page.html wasn’t attached");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(message(page, "Look").getByRole("img", { name: "Picture" })).toHaveCount(2);
});
