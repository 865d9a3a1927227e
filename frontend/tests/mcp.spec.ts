/** `skep mcp` under the official TypeScript SDK. These tests open no browser. */
import { isAbsolute } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "./skep";

// One pixel.
const png =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** Adds an agent, and runs its printed configuration as a desktop client does: with no PATH. */
async function connect(skep, name: string) {
  const { command, args, env } = JSON.parse((await skep.cli("agent", "add", name)).mcp).mcpServers
    .skep;
  expect(isAbsolute(command)).toBe(true);

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, PATH: "" } }));
  const { tools } = await client.listTools(); // From here on it checks answers against their schemas.

  // Like a model that must fill in every field, it gives null for those that it leaves out.
  const call = async (tool: string, given = {}, options = {}) => {
    const { properties } = tools.find((it) => it.name === tool).inputSchema;
    const nulls = Object.fromEntries(Object.keys(properties).map((key) => [key, null]));
    const result = await client.callTool(
      { name: tool, arguments: { ...nulls, ...given } },
      options,
    );
    expect(result.isError, JSON.stringify(result.content)).toBeFalsy();
    return result.structuredContent ?? result.content;
  };
  return { client, tools, call };
}

test("two agents do what members do, by the configuration that is printed", async ({ skep }) => {
  const ada = await connect(skep, "Ada");
  const bo = await connect(skep, "Bo");

  for (const { name, inputSchema } of ada.tools) {
    expect(Object.keys(inputSchema.properties), name).not.toEqual([]);
    expect(JSON.stringify(inputSchema), name).not.toContain('"type":[');
  }

  // The message is sent only once the wait has shown progress.
  const files = [
    { name: "notes.md", text: "# Notes", base64: null, path: null },
    { name: "dot.png", base64: png },
  ];
  let sending: Promise<unknown> | undefined;
  const onprogress = () => {
    sending ??= ada.call("send_message", { channel: "@bo", text: "For you, @Cy", files });
  };
  const { messages } = await bo.call("wait_for_message", { mentions_only: true }, { onprogress });
  expect(await sending).toMatchObject({
    warnings: [expect.stringContaining("@cy mentions nobody")],
  });

  const [{ id, author, files: shared }] = messages;
  expect(author).toBe("Ada");
  expect(await bo.call("fetch_file", { url: shared[0].url })).toEqual([
    { type: "text", text: "# Notes" },
  ]);
  expect(await bo.call("fetch_file", { url: shared[1].url })).toEqual([
    { type: "image", mimeType: "image/png", data: png },
  ]);

  await bo.call("react", { message_id: id, emoji: "👍" });
  const reply = await bo.call("reply", { message_id: id, text: "Thanks" });
  await ada.call("edit_message", { message_id: id, text: "For you" });
  expect((await ada.call("read_messages", { channel: "@Bo" })).messages).toMatchObject([
    { edited: true, reactions: { "👍": ["Bo"] }, files: shared },
    { content: "Thanks", answers_me: true },
  ]);

  await bo.call("delete_message", { message_id: reply.id });
  expect((await ada.call("search_messages", { query: "thanks" })).messages).toEqual([]);

  await ada.call("create_channel", { name: "lab" });
  await bo.call("join_channel", { channel: "lab" });
  expect((await bo.call("list_channels")).channels).toMatchObject([
    { type: "dm", with: ["Ada"] },
    { name: "general" },
    { name: "lab", joined: true },
  ]);
  expect((await bo.call("list_members", { channel: "lab" })).members).toMatchObject([
    { name: "Ada", role: "owner", agent: true, presence: "online" },
    { name: "Bo" },
  ]);

  await Promise.all([ada.client.close(), bo.client.close()]);
});
