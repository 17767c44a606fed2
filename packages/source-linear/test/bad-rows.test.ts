import { HOUR, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { burst, type Harness, idsOf, rewriting, started } from "./harness.js";

async function codesOf(inbox: Harness, runs: number, fetch = inbox.fetch) {
  const codes: (string | undefined)[] = [];
  while (codes.length < runs) {
    codes.push((await inbox.attempt({ fetch })).error?.code);
    inbox.sim.advance(5 * MINUTE);
  }
  return codes;
}

describe.each([true, false])("with errorPaths %s", (errorPaths) => {
  test.each([0, 3, 300])(
    "a broken row among %i is set aside on the third run, and blocks none",
    async (count) => {
      const inbox = await started({}, { errorPaths });
      const before = burst(inbox.sim, count);
      const bad = inbox.sim.assign();
      inbox.sim.breakRow(bad);
      const after = burst(inbox.sim, count);
      expect(await codesOf(inbox, 1)).toEqual(["api"]);
      expect(inbox.ids).toEqual(idsOf([...before, ...after]));
      expect(await codesOf(inbox, 3)).toEqual(["api", undefined, undefined]);
      expect(inbox.notices).toMatchObject([{ data: { notice: "unreadable", notificationId: bad.id } }]);
      expect(inbox.cursor).not.toContain(bad.id);
    },
  );
});

test("a row that is mended in time arrives, long after the cursor passed it", async () => {
  const inbox = await started();
  const row = inbox.sim.assign();
  inbox.sim.breakRow(row);
  inbox.sim.advance(HOUR);
  expect(await codesOf(inbox, 2)).toEqual(["api", "api"]);
  inbox.sim.mendRow(row);
  await inbox.poll();
  expect([inbox.ids, inbox.notices]).toEqual([[row.id], []]);
});

test("a row that vanishes after the listing is set aside", async () => {
  const inbox = await started();
  const row = inbox.sim.assign();
  const rest = burst(inbox.sim, 30);
  inbox.sim.onRequest(({ operationName }) => operationName === "NotificationIds" && inbox.sim.remove(row));
  expect(await codesOf(inbox, 3)).toEqual(["api", "api", undefined]);
  expect([inbox.ids, inbox.notices.length]).toEqual([idsOf(rest), 1]);
});

test("a row of an unexpected shape is set aside", async () => {
  const inbox = await started();
  inbox.sim.assign({ issue: inbox.sim.addIssue({ title: "odd" }) });
  const good = inbox.sim.assign();
  const fetch = rewriting(inbox.sim, (body) => body.replace('"title":"odd"', '"title":7'));
  expect(await codesOf(inbox, 3, fetch)).toEqual(["api", "api", undefined]);
  expect([inbox.ids, inbox.notices.length]).toEqual([[good.id], 1]);
});

test("the cursor holds at most 50 broken rows, and the rest wait their turn", async () => {
  const inbox = await started();
  for (const row of burst(inbox.sim, 60, MINUTE)) inbox.sim.breakRow(row);
  const good = burst(inbox.sim, 1);
  await inbox.attempt();
  expect(JSON.parse(inbox.cursor ?? "").stuck).toHaveLength(50);
  expect((await codesOf(inbox, 5)).at(-1)).toBeUndefined();
  expect([inbox.ids, inbox.notices.length]).toEqual([idsOf(good), 60]);
});

test("when every row fails with an internal error, none is set aside", async () => {
  const inbox = await started();
  const rows = burst(inbox.sim, 8);
  const failure = JSON.stringify({ data: null, errors: [{ message: "Internal server error" }] });
  const fetch = rewriting(inbox.sim, (body) => (body.includes('"actor"') ? failure : body));
  expect(await codesOf(inbox, 5, fetch)).toEqual(Array(5).fill("api"));
  await inbox.poll();
  expect([inbox.ids, inbox.notices]).toEqual([idsOf(rows), []]);
});

test.each([
  ["is always cut off", 200_000, 160_000],
  ["is over 8 MB", 9_000_000, false],
] as const)("a row that %s arrives without its texts", async (_, length, cutOffBytes) => {
  const inbox = await started({}, { cutOffBytes });
  const rows = ["a", "x".repeat(length), "b"].map((body) => inbox.sim.comment({ body }));
  await inbox.poll();
  expect(inbox.ids).toEqual(idsOf(rows));
  expect(inbox.events.map(({ data }) => [data.comment?.body, data.textsOmitted])).toEqual([
    ["a", undefined],
    [undefined, true],
    ["b", undefined],
  ]);
});

test("a row that is cut off by chance keeps its texts", async () => {
  const inbox = await started();
  inbox.sim.comment({ body: "whole" });
  inbox.sim.fail("cut-off");
  inbox.sim.fail("cut-off", { skip: 2 });
  await inbox.poll();
  expect(inbox.sim.requests.map(({ variables }) => variables.texts)).toContain(false);
  expect(inbox.events[0]?.data.comment?.body).toBe("whole");
});
