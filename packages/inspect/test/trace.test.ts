import { HOUR } from "@linear-inbox/core";
import { linear } from "@linear-inbox/host";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

const kinds = ({ steps }) => steps.map(({ kind }) => kind);

describe.each(engines)("trace on %s", (engine) => {
  async function setUp(options = {}, sourceOptions = {}) {
    const simulator = await newSimulator();
    const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, ...sourceOptions });
    const inbox = await newInbox(await newDatabase(engine, { realTime: true }), {
      sources: [source],
      ...options,
    });
    await inbox.sync();
    return { simulator, inbox, issue: simulator.addIssue() };
  }

  test("follows a mention from Linear, through its twin and a wake, to being marked read", async () => {
    const { simulator, inbox, issue } = await setUp({
      consumers: { coder: { wake() {}, markRead: true } },
      routes: { default: "coder" },
    });
    const { comment } = simulator.comment({ issue });
    await inbox.sync({ wake: false });
    simulator.notify({ type: "issueCommentMention", comment });
    await inbox.sync();

    const trace = await inbox.trace(issue.identifier.toLowerCase());
    expect(trace).toMatchObject({ target: "ENG-1", outcome: "consumed", reason: "consumed by coder" });
    expect(trace.steps.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^created in linear: \[ENG-1\] .* mentioned you/),
      "fetched by run 2, stored as #1",
      "fetched by run 3, merged with its twin (mentioned)",
      "fetched by run 3, stored as #2, in place of #1",
      "routed to coder",
      expect.stringMatching(/^offered to coder in wake_/),
      "receipt from coder: consumed",
      "acknowledged by coder",
      "marked read",
    ]);
    for (const target of [comment.url, `comment:${comment.id}`, "1", " #2 "]) {
      expect((await inbox.trace(target)).steps).toEqual(trace.steps);
    }
  });

  test("names the rule that dropped an event, and no text of it", async () => {
    const { simulator, inbox } = await setUp({}, { denyTeams: ["OPS"] });
    const issue = simulator.addIssue({ team: simulator.addTeam({ key: "OPS" }) });
    simulator.comment({ issue, body: "private words" });
    await inbox.sync();
    const trace = await inbox.trace(issue.url);
    expect(trace).toMatchObject({
      reason: "dropped by deny_teams: OPS",
      fix: expect.stringContaining("--since"),
    });
    expect(kinds(trace)).toEqual(["created", "dropped"]);
    expect(JSON.stringify(trace)).not.toContain("private words");
  });

  test("gives the verdict on the newest event", async () => {
    const { simulator, inbox, issue } = await setUp({ consumers: { coder: { wake() {} } } });
    simulator.assign({ issue });
    simulator.advance(1000);
    simulator.comment({ issue, actor: { bot: "CI" } });
    await inbox.sync();
    expect((await inbox.trace("ENG-1")).reason).toBe("dropped by include_bots: bot");
  });

  const broken = () => {
    throw new Error("out of memory");
  };
  test.each([
    [{ wake: { mcp: true } }, "waiting: no receiver attached", "mcp-config claude --consumer coder`"],
    [{ wake: { mcp: true, following: false } }, "waiting: following is off", "following to true"],
    [{ wake: () => ({ receipt: "unavailable" }) }, "waiting: the receiver of coder is unavailable", "Start"],
    [{ wake: () => ({ receipt: "delivered" }) }, "delivered: coder is at work", "wakes ack wake_"],
    [{ wake: broken }, "and then: out of memory", "wakes retry wake_"],
    [{ wake() {}, match: { events: ["assigned"] } }, "by match.events: assigned", "consumers.coder.match"],
    [{}, "waiting: coder has not acknowledged it", "read --consumer coder --ack`"],
  ])("says why the agent did not finish it: %#", async (coder, reason, fix) => {
    const { simulator, inbox, issue } = await setUp({ consumers: { coder } });
    simulator.comment({ issue });
    await inbox.sync();
    expect(await inbox.trace("ENG-1")).toMatchObject({
      reason: expect.stringContaining(reason),
      fix: expect.stringContaining(fix),
    });
  });

  test("lists the steps by their times, and says who will take a retry", async () => {
    const { simulator, inbox, issue } = await setUp({
      consumers: { early: { wake: broken }, late: { wake() {} } },
    });
    simulator.comment({ issue });
    await inbox.sync();
    await inbox.retryAllWakes();
    expect((await inbox.trace("ENG-1")).fix).toContain("inbox.sync()");
    await inbox.sync();
    const { steps } = await inbox.trace("ENG-1");
    const offers = steps.filter(({ kind }) => kind === "offered");
    expect(offers.map(({ consumer }) => consumer)).toEqual(["late", "early"]);
  });

  test("tells a held record from the notice about it", async () => {
    const { simulator, inbox, issue } = await setUp({
      consumers: { coder: { wake: { handler() {}, maxPerIssue: 1 } } },
    });
    for (const _ of [1, 2]) {
      simulator.comment({ issue });
      await inbox.sync();
    }
    expect(await inbox.trace("ENG-1")).toMatchObject({
      outcome: "held",
      fix: expect.stringContaining("release ENG-1 --consumer coder`"),
    });
  });

  test("knows an issue whose records were purged", async () => {
    const { simulator, inbox, issue } = await setUp();
    simulator.assign({ issue });
    await inbox.sync();
    await inbox.purge();
    expect((await inbox.trace("ENG-1")).outcome).toBe("removed");
    expect((await inbox.trace("#1")).outcome).toBe("removed");
    expect((await inbox.trace("#2")).outcome).toBe("unknown");
  });

  test.each([
    ["no-notification", (simulator, issue) => simulator.comment({ issue, to: simulator.addUser() })],
    ["type-not-selected", (simulator, issue) => simulator.react({ issue })],
    [
      "before-baseline",
      (simulator, issue) => simulator.comment({ issue, createdAt: simulator.now() - HOUR }),
    ],
    ["not-polled-yet", (simulator, issue) => simulator.comment({ issue })],
  ])("asks Linear about an unseen issue, changes nothing, and finds %s", async (outcome, happen) => {
    const { simulator, inbox, issue } = await setUp();
    happen(simulator, issue);
    const before = await inbox.status();
    expect(await inbox.trace("ENG-1")).toMatchObject({ outcome, fix: expect.any(String) });
    expect(await inbox.status()).toEqual(before);
    expect(simulator.requests.filter(({ query }) => query?.includes("mutation"))).toEqual([]);
  });

  test("asks Linear about a linked comment that is newer than what it has of the issue", async () => {
    const { simulator, inbox, issue } = await setUp();
    simulator.assign({ issue });
    await inbox.sync();
    expect((await inbox.trace(simulator.comment({ issue }).comment.url)).outcome).toBe("not-polled-yet");
  });

  test("prefers the routed consumer's verdict, and Linear's if it has something newer", async () => {
    const { simulator, inbox, issue } = await setUp({
      consumers: { "billing-lead": {}, coder: { match: { events: ["assigned"] } } },
      routes: { default: "coder", projects: { Billing: "billing-lead" } },
    });
    simulator.comment({ issue });
    await inbox.sync();
    expect((await inbox.trace("ENG-1")).reason).toContain("for coder by match.events");
    simulator.advance(1000);
    simulator.react({ issue });
    expect((await inbox.trace("ENG-1")).also).toMatchObject([{ outcome: "type-not-selected" }]);
    simulator.comment({ issue });
    expect((await inbox.trace("ENG-1")).outcome).toBe("not-polled-yet");
    simulator.fail("wrong-key");
    expect(await inbox.trace("ENG-1")).toMatchObject({
      outcome: "source-failing",
      also: [{ outcome: "passed-over" }],
    });
  });

  test("says so when Linear cannot be asked", async () => {
    const { simulator, inbox } = await setUp();
    simulator.fail("wrong-key");
    expect(await inbox.trace("ENG-1")).toMatchObject({
      outcome: "unknown",
      reason: expect.stringContaining("could not be asked"),
    });
  });

  test.each(["", "https://example.com/page", "x".repeat(3000)])(
    "refuses a target that is none: %#",
    async (target) => {
      const { inbox } = await setUp();
      await expect(inbox.trace(target)).rejects.toMatchObject({
        code: "usage",
        fix: expect.stringContaining("ENG-123"),
      });
    },
  );
});
