import { DAY } from "@linear-inbox/core";
import { webHandler } from "@linear-inbox/web";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { numbered } from "../../queue/test/harness.js";
import { newSite, seqsOf } from "./harness.js";

const OWN = { "sec-fetch-site": "same-origin" };

async function newSearch(engine) {
  const site = await newSite({ engine });
  const find = async (q: string, headers = OWN) =>
    seqsOf((await site.get(`/?${new URLSearchParams({ q })}`, headers)).text);
  /** Stores a comment on the issue. */
  async function comment(issue, body: string) {
    site.simulator.advance(1);
    site.simulator.comment({ issue, body });
    await site.inbox.sync();
  }
  return { ...site, find, comment };
}

describe.each(engines)("the inbox view on %s", (engine) => {
  test("a search takes references whole, and reads only what Linear said", async () => {
    const { find, comment, simulator } = await newSearch(engine);
    const issues = numbered(11).map((title) => simulator.addIssue({ title }));
    await comment(issues[10], "See PR #420 and ENG-21 about user\\_id");
    await comment(issues[1], "The link is in PR #42,\nlike ENG-3. ÜBER 100%");
    await comment(issues[1], "High priority");

    const expected = {
      "ENG-1": [],
      "eng-11": [1],
      "[ENG-2],": [3, 2],
      "ENG-2 high": [3],
      "ENG-3": [2],
      [issues[1].url]: [3, 2],
      "#1": [1],
      "#42": [2],
      "pr #42": [2],
      "#99": [],
      link: [2],
      priority: [3],
      user_id: [1],
      "über %": [2],
      '"link is"': [2],
      '"is link"': [],
      k10: [1],
    };
    for (const label of ["comment", "commented", "issue", "state", "assignee", "unassigned", "linear.app"])
      expected[label] = [];
    const found = {};
    for (const q of Object.keys(expected)) found[q] = await find(q);
    expect(found).toEqual(expected);
  });

  test("a search reads a text as its card shows it, and as it was typed", async () => {
    const { find, receive } = await newSearch(engine);
    await receive("un**believ**able `Token`s", "see [the PR](https://example.com/x)s\n> we can't — “wait”…");
    const queries = {
      1: ['"unbelievable tokens"', "un**believ", 'tokens"'],
      2: ['"see the prs we"', "can’t", '"t - ', "“wait”", "example.com/x", '... ""'],
    };
    for (const [seq, all] of Object.entries(queries))
      for (const q of all) expect(await find(q), q).toEqual([Number(seq)]);
  });

  test("an issue that moved is found by either identifier, and another site's link asks Linear nothing", async () => {
    const { find, comment, simulator } = await newSearch(engine);
    const issue = simulator.addIssue();
    await comment(issue, "before");
    simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
    const requests = simulator.requests.length;
    expect(await find("OPS-1", { "sec-fetch-site": "cross-site" })).toEqual([]);
    expect([await find("OPS-1"), await find("ops-1 before")]).toEqual([[1], [1]]);
    expect(simulator.requests).toHaveLength(requests + 1);
    await comment(issue, "after");
    expect([await find("ENG-1"), await find("OPS-1")]).toEqual([
      [2, 1],
      [2, 1],
    ]);
  });

  test("Older and Newer lead through the matches, however far apart they lie", async () => {
    const { get, inbox, other } = await newSite({ engine });
    const hits = numbered(120).map((key) => draft(`hit-${key}`, { content: "needle" }));
    other.add(hits[0], ...numbered(5100), ...hits.slice(1));
    await inbox.sync();
    let page = (await get("/?q=needle")).text;
    const spans = [];
    for (const label of ["Older", "Older", "Newer", "Newer"]) {
      const [, href] = new RegExp(`href="([^"]*)">${label}<`).exec(page);
      page = (await get(href.replaceAll("&amp;", "&"))).text;
      spans.push([seqsOf(page)[0], seqsOf(page).at(-1), page.includes(">Older<"), page.includes(">Newer<")]);
    }
    expect(spans).toEqual([
      [5170, 5121, true, true],
      [5120, 1, false, true],
      [5170, 5121, true, true],
      [5220, 5171, true, false],
    ]);
  });

  test("only what an import stored is marked as imported", async () => {
    const { get, inbox, simulator, receive } = await newSite({ engine });
    simulator.comment({ body: "old", createdAt: simulator.now() - 2 * DAY });
    await receive("new");
    await inbox.sync({ since: "3d" });
    const cards = (await get("/")).text.split("<article").slice(1);
    expect(cards.map((card) => [/<p>(old|new)</.exec(card)[1], card.includes(">Imported<")])).toEqual([
      ["old", true],
      ["new", false],
    ]);
  });
});

test("a search that stops early says so, and a live update keeps its cards", async () => {
  const database = await newDatabase("sqlite", { realTime: true });
  const source = feed("feed", { batchSize: 5000 });
  const keys = numbered(25_100);
  for (const at of [0, 200, 25_099]) keys[at] = `needle-${at}`;
  for (const key of keys) source.add(key);
  const inbox = await newInbox(database, { sources: [source] });
  await inbox.sync();
  const get = async (query: string) =>
    (await webHandler(inbox)(new Request(`http://localhost/?q=needle${query}`))).text();
  for (const query of ["", "&through=201&seen=25100&hold=1"]) {
    const page = await get(query);
    expect(seqsOf(page)).toEqual([25_100, 201]);
    expect(page).toContain("Searched back to #101");
  }
  expect(seqsOf(await get("&before=101"))).toEqual([1]);
});
