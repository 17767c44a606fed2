import { expect, test } from "vitest";
import { draft } from "../../../test/support/feed.js";
import { newSite, seqsOf } from "./harness.js";

test("a Newer link that was drawn before records arrived skips no card", async () => {
  const { other, inbox, get } = await newSite();
  async function add(count: number, name: string) {
    other.add(...Array.from({ length: count }, (_, at) => draft(`${name}${at}`)));
    await inbox.sync();
  }
  const newerOf = (page: string) =>
    /rel="prev" href="([^"]*)"/.exec(page)?.[1]?.replaceAll("&amp;", "&") ?? "";
  async function follow(path: string) {
    const { headers, text } = await get(path);
    return headers.location ? (await get(headers.location)).text : text;
  }
  await add(55, "early");
  const newer = newerOf(await follow("/?before=11"));
  await add(8, "late");

  const page = await follow(newer);
  expect([seqsOf(page)[0], seqsOf(page).at(-1)]).toEqual([60, 11]);
  expect(seqsOf(await follow(newerOf(page)))).toEqual([63, 62, 61]);
});
