import { HOUR, InboxError, isoTime, MINUTE, SECOND } from "@linear-inbox/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { type EngineName, engines, newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";

/** One inbox that can poll `linear`, and one beside it whose config names a key that it does not have. */
async function pair(engine: EngineName, fields = {}) {
  const database = await newDatabase(engine);
  const source = feed("linear", { schedule: "1h", ...fields });
  const poller = await newInbox(database, { sources: [source] });
  const sync = { linear: { enabled: true, api_key: "${NOT_SET_ANYWHERE}" } };
  const viewer = await newInbox(database, { config: newSandbox().write("config.yaml", { sync }) });
  const seen = async (by = viewer) => (await by.status()).sources[0];
  async function start() {
    poller.start();
    await expect.poll(async () => (await seen(poller)).nextRunAt).toBeDefined();
  }
  return { ...database, database, source, poller, viewer, seen, start };
}

describe.each(engines)("a process without the key, on %s", (engine) => {
  test("reports the process that polls, its end, and the next one", async () => {
    const { poller, seen, start, clock, advance, viewer } = await pair(engine);
    const unset = { message: expect.stringContaining("NOT_SET_ANYWHERE") };
    expect(await seen()).toMatchObject({ health: "failing", polling: "unscheduled", problem: unset });

    await start();
    const polled = { health: "healthy", polling: "scheduled", problem: undefined, findings: undefined };
    const nextRunAt = isoTime(clock.now() + HOUR);
    await advance(2 * MINUTE);
    expect(await seen()).toMatchObject({ ...polled, schedule: "1h", nextRunAt, here: { problem: unset } });

    await poller.stop();
    expect(await seen()).toMatchObject({ polling: "stopped", nextRunAt: undefined });
    expect(await viewer.doctor()).toContainEqual({
      level: "warn",
      message: `Nothing polls source linear: the process that did was last seen at ${isoTime(clock.now())}`,
      fix: expect.stringContaining("`linear-inbox run`"),
    });

    await start();
    expect(await seen()).toMatchObject(polled);
  });

  test("trusts the runs of cron while they keep coming", async () => {
    const { poller, seen, start, advance, jump } = await pair(engine);
    await start();
    await poller.stop();
    await advance(SECOND);
    await poller.sync();
    await jump(HOUR);
    expect(await seen()).toMatchObject({ health: "healthy", polling: "unscheduled", problem: undefined });
    await jump(2 * HOUR);
    expect(await seen()).toMatchObject({ health: "failing", problem: { code: "config" } });
  });

  test("takes a silent process for gone, until its next heartbeat", async () => {
    const { seen, start, advance, jump } = await pair(engine);
    await start();
    await jump(2 * MINUTE);
    expect((await seen()).polling).toBe("stopped");
    await advance(30 * SECOND);
    await expect.poll(seen).toMatchObject({ polling: "scheduled" });
  });
});

test("of two processes that poll a source, one is enough", async () => {
  const { database, poller, seen, start, clock } = await pair("sqlite");
  const rival = await newInbox(database, { sources: [feed("linear", { schedule: "10m" })] });
  await start();
  rival.start();
  await expect.poll(seen).toMatchObject({ nextRunAt: isoTime(clock.now() + 10 * MINUTE) });
  expect((await seen(poller)).nextRunAt).toBe(isoTime(clock.now() + 10 * MINUTE));
  await rival.stop();
  expect(await seen()).toMatchObject({ polling: "scheduled", nextRunAt: isoTime(clock.now() + HOUR) });
  await poller.stop();
  expect((await seen()).polling).toBe("stopped");
});

test("a source that only another process has is enabled until that one removes it", async () => {
  const { poller, viewer, start } = await pair("sqlite");
  await start();
  await poller.addSource(feed("extra"));
  const extra = async () => (await viewer.status()).sources.find(({ name }) => name === "extra");
  expect(await extra()).toMatchObject({ enabled: true, polling: "scheduled", here: { enabled: false } });
  await poller.removeSource("extra");
  expect(await extra()).toMatchObject({ enabled: false, polling: "unscheduled" });
});

test("a key that is refused twice makes the source failing", async () => {
  const { source, poller } = await pair("sqlite");
  source.beforeBatch = () => Promise.reject(new InboxError("auth", "refused"));
  const health = async () => (await poller.sync({ force: true })).runs[0].health;
  expect([await health(), await health()]).toEqual(["healthy", "failing"]);
});

describe("the next run is announced for the time at which it comes", () => {
  const limited = () =>
    Promise.reject(new InboxError("rate-limited", "wait", { retryAfterMs: 445 * SECOND }));
  const nearlySpent = ({ onQuota }) => onQuota({ cost: 1, requests: { limit: 2500, remaining: 25 } });

  test.each([
    ["an interval", "5m", undefined, undefined],
    ["an interval, in a backoff", "5m", limited, "backoff"],
    ["cron, in a backoff", "*/3 * * * *", limited, "backoff"],
    ["adaptive, in a backoff", "adaptive", limited, "backoff"],
    ["adaptive, with little quota left", "adaptive", nearlySpent, "quota"],
  ])("on %s", async (_, schedule, beforeBatch, nextRunDelayedBy) => {
    const { source, poller, seen, start, clock, advance } = await pair("sqlite", { schedule, beforeBatch });
    await start();
    const { nextRunAt } = await seen();
    for (const by of [poller, undefined])
      expect(await seen(by)).toMatchObject({ nextRunAt, nextRunDelayedBy });
    await advance(Date.parse(nextRunAt) - clock.now() - SECOND);
    for (const by of [poller, undefined]) expect((await seen(by)).nextRunAt).toBe(nextRunAt);
    await advance(SECOND);
    await expect.poll(() => source.polls.slice(1).map(isoTime)).toEqual([nextRunAt]);
  });

  test("in the time zone of the process that polls", async () => {
    const { seen, start } = await pair("sqlite", { schedule: "0 20 * * *" });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("TZ", "Asia/Tokyo");
    await start();
    vi.stubEnv("TZ", "UTC");
    expect((await seen()).nextRunAt).toBe("2026-01-05T11:00:00.000Z");
  });
});
