import { MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newStage } from "../../../test/support/wake-stage.js";

describe.each(engines)("an issue that moved to another team, on %s", (engine) => {
  /** ENG-1 becomes OPS-1. It has one record that was consumed, and one that the loop guard holds. */
  async function moved(recordsBeforeMove: number) {
    const stage = await newStage(engine);
    const wake = { handler() {}, maxPerIssue: 1 };
    const { inbox, simulator } = await stage.openLinear({ consumers: { coder: { wake } } });
    const issue = simulator.addIssue();
    for (const count of [0, 1, 2]) {
      if (count === recordsBeforeMove) simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
      if (count === 2) break;
      await stage.advance(MINUTE);
      simulator.comment({ issue });
      await inbox.sync();
    }
    return { inbox, simulator, issue };
  }

  test.each([
    ["only the old identifier", 2, " ops-1 "],
    ["only the old identifier", 2, "https://linear.app/acme/issue/OPS-1/a-title"],
    ["both identifiers", 1, "ENG-1"],
    ["only the new identifier", 0, "eng-1"],
  ])(
    "has its wakes listed and is released when the inbox has seen %s (%i), as %s",
    async (_seen, before, name) => {
      const { inbox } = await moved(before);
      expect(await inbox.wakes({ issue: name })).toContainEqual(expect.objectContaining({ seqs: [1] }));
      expect(await inbox.releaseIssue(name)).toEqual({ released: 1 });
    },
  );

  test("is stopped and read by either identifier, and a known one costs no request", async () => {
    const { inbox, simulator, issue } = await moved(2);
    for (const name of ["ENG-1", "OPS-1", issue.url])
      expect((await inbox.context(name)).issue.identifier).toBe("OPS-1");
    expect((await inbox.stopWake("OPS-1")).withdrawn).toBe(1);
    const requests = simulator.requests.length;
    await inbox.releaseIssue("ENG-1");
    expect(simulator.requests).toHaveLength(requests);
  });

  test("says so when Linear cannot be asked about an identifier", async () => {
    const { inbox, simulator } = await moved(2);
    await expect(inbox.releaseIssue("OPS-2")).rejects.toThrow(/no record of issue OPS-2$/);
    simulator.fail("wrong-key");
    await expect(inbox.releaseIssue("OPS-1")).rejects.toThrow(/could not ask whether it has moved/);
  });

  test("a link picks one of two workspaces that have the same identifier, and never the other", async () => {
    const stage = await newStage(engine);
    const sources = ["one", "two"].map((name) => feed(name, { locate: () => undefined }));
    const inbox = await stage.open({ sources, consumers: { coder: { wake: { mcp: true } } } });
    async function comment(source): Promise<void> {
      const url = `https://linear.app/${source.name}/issue/ENG-1#comment-12345678`;
      source.add(draft("a", { url, scope: { issue: { id: source.name, identifier: "ENG-1" } } }));
      await inbox.sync();
    }
    const link = "linear.app/two/issue/ENG-1/title";
    await comment(sources[0]);
    await expect(inbox.stopWake(link)).rejects.toThrow("holds no record");
    await comment(sources[1]);
    await expect(inbox.stopWake("ENG-1")).rejects.toThrow("names an issue in each of one and two");
    expect((await inbox.stopWake(link)).withdrawn).toBe(1);
    expect(await inbox.trace(link)).toMatchObject({ outcome: "withdrawn", source: "two", also: [] });
  });
});
