import { DAY, type Explanation, HOUR, type TraceTarget } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { linear } from "../src/index.js";
import { burst, type Harness, present, startedOverHttp } from "./harness.js";

test.each<[string, TraceTarget | undefined]>([
  ["https://linear.app/acme/issue/ENG-12", { issue: "ENG-12" }],
  [" linear.app/acme/issue/eng-12/fix-the-login?noRedirect=1 ", { issue: "ENG-12" }],
  [
    "https://linear.app/acme/issue/ENG-12/fix#comment-0A1b2c3d",
    { issue: "ENG-12", keyPrefix: "comment:0a1b2c3d" },
  ],
  ["https://linear.app/acme/document/plan-1f#comment-0a1b2c3d", { keyPrefix: "comment:0a1b2c3d" }],
  [
    "https://linear.app/acme/project/p-1f/updates#project-update-11111111&comment-0a1b2c3d",
    { keyPrefix: "comment:0a1b2c3d" },
  ],
  ["https://linear.app/acme/project/p-1f", undefined],
  ["https://linear.app.invalid/acme/issue/ENG-12", undefined],
  ["ENG-12", undefined],
  ["comment:0a1b2c3d", undefined],
])("locate reads %s", (link, target) => {
  expect(present(linear({ apiKey: "key" }).locate)(link)).toEqual(target);
});

describe("explain", () => {
  const explain = (inbox: Harness, target: TraceTarget = { issue: "ENG-1" }): Promise<Explanation> =>
    present(inbox.source.explain)(target, inbox.context());
  const verdict = (reason: Explanation["reason"], fix: RegExp) => ({
    reason,
    fix: expect.stringMatching(fix),
  });

  test("tells a missing issue from one that notified only someone else", async () => {
    const inbox = await startedOverHttp();
    expect(await explain(inbox)).toMatchObject({ reason: "no-such-issue" });
    inbox.sim.assign({ to: inbox.sim.addUser() });
    inbox.sim.assign({ issue: inbox.sim.addIssue() });
    expect(await explain(inbox)).toMatchObject({
      reason: "no-notification",
      message: expect.stringMatching(/own actions never notify that user\.$/),
      steps: [],
    });
  });

  test.each([
    ["issueCommentReaction", "reactions"],
    ["issueStatusChanged", "issueStatusChanged"],
  ])("names the entry of types for %s", async (type, entry) => {
    const inbox = await startedOverHttp();
    inbox.sim.notify({ type });
    expect(await explain(inbox)).toMatchObject(
      verdict("type-not-selected", new RegExp(`^Add ${entry} to types`)),
    );
  });

  test("knows what the next poll will bring, until it falls into a gap", async () => {
    const inbox = await startedOverHttp({ name: "linear:work", maxGap: "25h" });
    inbox.sim.assign();
    expect(await explain(inbox)).toMatchObject(verdict("not-polled-yet", /sync linear:work`/));
    inbox.sim.advance(2 * DAY + HOUR);
    expect(await explain(inbox)).toMatchObject(verdict("before-baseline", /sync linear:work --since 3d/));
  });

  test("without a cursor nothing is polled yet, and the baseline then passes it", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.assign();
    inbox.cursor = undefined;
    expect(await explain(inbox)).toMatchObject(verdict("not-polled-yet", /sync linear --since 1d/));
    await inbox.poll();
    expect(await explain(inbox)).toMatchObject(verdict("before-baseline", /sync linear --since 1d/));
  });

  test("with a comment's link speaks of that comment only", async () => {
    const inbox = await startedOverHttp();
    const { sim } = inbox;
    const unheard = sim.comment({ to: sim.addUser() }).comment;
    const heard = sim.mention().comment.comment;
    const elsewhere = sim.comment({ on: { document: "Plan" } }).comment;
    const about = ({ url }: { url: string }) => explain(inbox, present(inbox.source.locate?.(url)));
    expect(await about(unheard)).toMatchObject({ reason: "no-notification" });
    expect(await about(heard)).toMatchObject({
      reason: "not-polled-yet",
      steps: [{ text: expect.stringMatching(/Mention/) }, { text: expect.stringMatching(/NewComment/) }],
    });
    expect(await about(elsewhere)).toMatchObject(verdict("type-not-selected", /Add documents/));
  });

  test("only reads, and says when it stopped at its bound", async () => {
    const inbox = await startedOverHttp();
    const { sim } = inbox;
    sim.assign({ issue: sim.addIssue() });
    burst(sim, 2000);
    sim.requests.length = 0;
    expect((await explain(inbox)).message).toMatch(/Only the newest 2000 notifications were searched/);
    expect(sim.requests.map(({ query }) => query.split(" ")[0])).toEqual(Array(9).fill("query"));
  });
});
