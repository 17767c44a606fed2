import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { openInbox } from "../src/index.js";

test("browse pages through the log with unread marks, and runsByHour counts it", async () => {
  const source = feed();
  source.add("a", "b", "c");
  const inbox = await newInbox(await newDatabase("sqlite"), { sources: [source] });
  await inbox.sync();
  await inbox.sync();
  await (await inbox.consumer()).ack(2);

  const { entries, next } = await inbox.browse({ limit: 2 });
  expect(entries.map(({ record, unread }) => [record.key, unread])).toEqual([
    ["c", true],
    ["b", false],
  ]);
  expect(await inbox.browse({ before: next })).toMatchObject({
    entries: [{ record: { key: "a" } }],
    next: undefined,
  });
  expect(await inbox.runs({ eventful: true })).toMatchObject([{ stored: 3 }]);
  expect(await inbox.runsByHour("feed", { hours: 2 })).toMatchObject([
    { stored: 0 },
    { hour: expect.stringMatching(/:00:00.000Z$/), stored: 3, failures: 0 },
  ]);
});

test("a bad argument is refused by name", async () => {
  const inbox = await newInbox(await newDatabase("sqlite"), { sources: [feed()] });
  const calls = {
    "limit 0": () => inbox.browse({ limit: 0 }),
    search: () => inbox.browse({ search: "x".repeat(201) }),
    team: () => inbox.browse({ team: ["ENG"] }),
    unreadOnly: () => inbox.browse({ unreadOnly: "false" }),
    nobody: () => inbox.browse({ consumer: "nobody" }),
    nowhere: () => inbox.browse({ source: "nowhere" }),
    eventful: () => inbox.runs({ eventful: "no" }),
    "745 hours": () => inbox.runsByHour("feed", { hours: 745 }),
    elsewhere: () => inbox.runsByHour("elsewhere"),
  };
  for (const [word, call] of Object.entries(calls)) {
    await expect(call()).rejects.toMatchObject({ code: "usage", message: expect.stringContaining(word) });
  }
});

test("printing the inbox or its web section shows no token", async () => {
  const token = "a-token-for-tests-only";
  const config = join(tempFolder(), "config.yaml");
  writeFileSync(config, `database: inbox.db\nweb: { port: 9000, token: ${token} }\n`);
  const inbox = await openInbox({ config });
  onTestFinished(() => inbox.close());
  const web = inbox.webConfig();
  expect([web.port, web.token()]).toEqual([9000, token]);
  expect(JSON.stringify(web) + inspect([web, inbox], { depth: 9, showHidden: true })).not.toContain(token);
});
