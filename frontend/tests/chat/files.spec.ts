import { readFile } from "node:fs/promises";
import { checkLook } from "../look";
import { expect, field, giveName, message, phone, say, test, useTool } from "./guest";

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
    device,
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
    const [{ content }] = await scout.read({ kinds: [9] });
    expect(content).toMatch(
      /^Hive three\n!\[image\]\(http:\/\/old\.test\/media\/\w+\.jpg\)\n\[notes \\\[1\\\]\.txt\]\(\S+\)$/,
    );

    await skep.control("DELETE", "/hosts/old.test");
    const reader = await device();
    const caching = new Set();
    reader.on("response", (response) => {
      const isFile = response.url().includes("/media/") && response.ok();
      if (isFile) caching.add(response.headers()["cache-control"]);
    });
    await guest("Reader", reader);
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
    expect([...caching]).toEqual(["no-store"]);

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

  // A picture on another host waits to be asked for. The test answers for that host.
  const elsewhere = "https://pictures.test/comb";
  const asked = [];
  await page.route(elsewhere, async (route) => {
    asked.push(route.request().headers().referer);
    await route.fulfill({ contentType: "image/png", body: await sample("animated.png") });
  });
  await scout.send(9, `Comb\n![image](${elsewhere})`, [
    ["imeta", `url ${elsewhere}`, "m image/png"],
  ]);
  const load = page.getByRole("button", { name: "Load picture from pictures.test" });
  await expect(load).toBeVisible();
  await checkLook(page, "chat-picture-elsewhere");
  expect(asked).toEqual([]);
  await load.click();
  await page.getByRole("img", { name: "From pictures.test" }).evaluate((image) => image.decode());
  expect(asked).toEqual([undefined]);
});

const sample = (name: string) =>
  readFile(`${import.meta.dirname}/../../../relay/feature/media/inspect/testdata/${name}`);

const file = (name: string, content: Buffer | string) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

/** A second of silence. */
const wav = Buffer.concat([
  Buffer.from("RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0", "latin1"),
  Buffer.from("\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0", "latin1"),
  Buffer.alloc(8000, 0x80),
]);

test("ordinary files go through without their location, play in place, and say when deleted", async ({
  skep,
  guest,
}) => {
  const page = await guest("Keeper");
  const comment = Buffer.from("\x21\xfe\x06secret\x00\x3b", "latin1");
  await attach(
    page,
    file("answer.log", "<html> is what the server answered"),
    file("dance.gif", Buffer.concat([(await sample("animated.gif")).subarray(0, -1), comment])),
    file("screen.png", await page.screenshot()),
    file("wave.png", await sample("animated.png")),
    file("hum.wav", wav),
    // The relay would refuse these two if they still had their location.
    file("hive.heic", await sample("located.heic")),
    file("swarm.mov", await sample("phone.mov")),
  );
  await say(page, "Look");

  const row = message(page, "Look");
  await expect(row.getByRole("img", { name: "Picture" })).toHaveCount(3);
  await expect(row.getByRole("button", { name: /^(answer\.log|hive\.heic)/ })).toHaveCount(2);
  await checkLook(page, "chat-files");

  for (const name of ["hum.wav", "swarm.mov"]) {
    await row.getByRole("button", { name: `Play ${name}` }).click();
    const player = row.getByLabel(name, { exact: true });
    await expect(player).toHaveAttribute("src", /^\/media\//);
    await expect.poll(() => player.evaluate((it) => it.currentTime)).toBeGreaterThan(0);
  }

  for (const { sha256 } of await skep.control("GET", "/files")) {
    await skep.control("DELETE", `/files/${sha256}`);
  }
  await row.getByRole("button", { name: /^answer\.log/ }).click();
  await expect(row.getByText("This file was deleted.")).toHaveCount(1);
  await page.reload();
  await expect(row.getByText("This file was deleted.")).toHaveCount(7);
});

test("the sender decides on a location that stays, and can cancel or try again", async ({
  skep,
  guest,
  device,
}) => {
  const page = await guest("Keeper", await device(phone));
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await attach(page, file("flight.webm", await sample("located.webm")), file("old.avi", "RIFF"));
  await expect(page.getByRole("alert")).toContainText([
    /flight.webm.*where it was made/,
    /old.avi/,
  ]);
  expect(await skep.control("GET", "/files")).toEqual([]);

  // No upload gets an answer, so the second file waits behind the first.
  await page.route("**/upload", () => undefined);
  await attach(page, file("slow.txt", "slow"), file("next.txt", "next"));
  await expect(page.getByRole("progressbar")).toHaveCount(2);
  await checkLook(page, "chat-uploads");

  await page.route("**/upload", (route) => route.abort());
  await button("Cancel slow.txt").click();
  await expect(button("Try again: next.txt")).toBeVisible();
  await page.unrouteAll();
  await button("Try again: next.txt").click();
  await button("Remove old.avi").click();
  await button("Attach anyway: flight.webm").click();

  await say(page, "Look");
  await expect(message(page, "Look").locator(".file")).toHaveText([/next.txt/, /flight.webm/]);
  expect(await skep.control("GET", "/files")).toHaveLength(2);
});

test("files can be pasted and dropped", async ({ guest }) => {
  const page = await guest("Keeper");
  await field(page).evaluate((target) => {
    const holding = (name: string) => {
      const data = new DataTransfer();
      data.items.add(new File([name], name));
      return data;
    };
    const bubbles = true;
    target.dispatchEvent(new ClipboardEvent("paste", { bubbles, clipboardData: holding("a.txt") }));
    target.dispatchEvent(new DragEvent("drop", { bubbles, dataTransfer: holding("b.txt") }));
  });
  await expect(page.getByRole("button", { name: /^Remove [ab]\.txt/ })).toHaveCount(2);
});
