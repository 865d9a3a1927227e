import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { npubEncode } from "nostr-tools/nip19";
import { everybody, mentionedIn, readMentions } from "../../src/chat/nostr/mentions";

const file = new URL("../../../relay/feature/profile/testdata/mentions.json", import.meta.url);

test("the chat finds the mentions that the relay finds", () => {
  const { members, cases } = JSON.parse(readFileSync(file, "utf8"));
  const people = members.map((member, at) => ({ ...member, pubkey: String(at).repeat(64) }));
  const npubOf = (_, id) => npubEncode(people.find((person) => person.id === id).pubkey);
  const isCalledBy = (key) => (person) =>
    key === everybody.pubkey ? !person.agent : key === person.pubkey;

  for (const { text, calls, missed = "" } of cases) {
    const { keys, misses } = readMentions(text.replace(/{(\w+)}/g, npubOf), [[everybody], people]);
    const called = keys.flatMap((key) => people.filter(isCalledBy(key)));
    expect(called.map(({ id }) => id).join(" "), text).toBe(calls);
    expect(misses.map(({ name }) => name.toLowerCase()).join(), text).toBe(missed);
  }
});

test("a workflow's post mentions its owner only if it tags them again", () => {
  const post = (...keys) => ({
    tags: [...keys.map((key) => ["p", key]), ["buzz:workflow", "true"]],
  });
  expect(mentionedIn(post("owner", "other"))).toEqual(["other"]);
  expect(mentionedIn(post("owner", "owner"))).toEqual(["owner"]);
});
