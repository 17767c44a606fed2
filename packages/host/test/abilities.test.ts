import { expect, test } from "vitest";
import { newDatabase } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";

test("a search reads a source's own texts, and the summary where the source fails to give them", async () => {
  const source = feed("feed", { searchTexts: ({ key }) => (key === "a" ? ["walnut"] : 7) });
  source.add(draft("a", { data: { nut: "walnut" } }), "b");
  const inbox = await newInbox(await newDatabase("sqlite"), { sources: [source] });
  await inbox.sync();
  const found = async (search: string) =>
    (await inbox.browse({ search })).entries.map(({ record }) => record.key);
  expect([await found("walnut"), await found("Summary")]).toEqual([["a"], ["b"]]);
});

test("a source that knows its viewer and joins cursors is noticed and merged after a rename", async () => {
  const abilities = { viewerOf: () => "me", joinCursors: () => "0" };
  const [old, renamed] = [feed("old", abilities), feed("new", abilities)];
  old.add("a");
  renamed.add("a", "b");
  const inbox = await newInbox(await newDatabase("sqlite"), { sources: [old, renamed] });
  await inbox.sync();
  await inbox.removeSource("old");
  expect(JSON.stringify(await inbox.sources())).toContain("polls the same user as old");
  expect(await inbox.renameSource("old", "new")).toMatchObject({ from: "old", to: "new" });
  expect((await inbox.sync()).runs).toMatchObject([{ fetched: 2, stored: 0 }]);
});
