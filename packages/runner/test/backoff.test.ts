import { HOUR, InboxError, MINUTE, SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { syncSource } from "../src/index.js";
import { failWith, newRunner } from "./harness.js";

function failing(code, options = {}, fields = {}) {
  const source = feed("feed", fields);
  source.beforeBatch = failWith(new InboxError(code, "it failed", options));
  return source;
}

describe.each(engines)("backoff on %s", (engine) => {
  test.each([
    ["api", [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]],
    ["network", [30, 60, 120, 240, 300, 300]],
    ["timeout", [30, 60, 120, 240, 300, 300]],
  ])("after %s failures lasts %j seconds", async (code, seconds) => {
    const { sync, clock, advance } = await newRunner(engine);
    const source = failing(code);
    for (const wait of seconds) {
      const run = await sync(source);
      expect(run).toMatchObject({ outcome: "failed", error: { code } });
      expect(Date.parse(run.retryAt) - clock.now()).toBe(wait * SECOND);
      await advance(wait * SECOND);
    }
  });

  test("has jitter, which only lengthens it", async () => {
    const { runner, clock } = await newRunner(engine);
    const run = await syncSource(
      { ...runner, runtime: { ...runner.runtime, random: () => 0.5 } },
      failing("api"),
    );
    expect(Date.parse(run.retryAt) - clock.now()).toBe(33 * SECOND);
  });

  test("lasts at least as long as the source was asked to wait", async () => {
    const { sync, clock } = await newRunner(engine);
    const run = await sync(failing("rate-limited", { retryAfterMs: 90 * MINUTE }));
    expect(Date.parse(run.retryAt) - clock.now()).toBe(90 * MINUTE);
  });

  test("holds for another process, which is told the cause, unless it forces", async () => {
    const { sync, connect, advance } = await newRunner(engine);
    await sync(failing("api"));
    await advance(29 * SECOND);
    const [other, source] = [await connect(), feed()];
    expect(await syncSource(other, source)).toMatchObject({
      outcome: "backing-off",
      error: { message: "it failed" },
    });
    expect(source.polls).toEqual([]);
    expect((await syncSource(other, source, { force: true })).outcome).toBe("ok");
  });

  test("makes a source degraded at 2 failures and failing at 5, and one success heals it", async () => {
    const { sync } = await newRunner(engine);
    for (const health of ["healthy", "degraded", "degraded", "degraded", "failing"]) {
      expect((await sync(failing("api"), { force: true })).health).toBe(health);
    }
    expect((await sync(feed(), { force: true })).health).toBe("healthy");
    expect((await sync(feed())).outcome).toBe("ok");
  });

  test.each([
    ["auth", "old", "backing-off"],
    ["auth", "new", "ok"],
    ["rate-limited", "new", "backing-off"],
  ])("after %s, a run with the %s key is %s", async (code, key, outcome) => {
    const { sync } = await newRunner(engine);
    await sync(failing(code, {}, { credentialId: async () => "old" }));
    expect((await sync(feed("feed", { credentialId: async () => key }))).outcome).toBe(outcome);
  });

  test("ends when the clock is set back", async () => {
    const { sync, jump } = await newRunner(engine);
    await sync(failing("api"));
    await jump(-5 * HOUR);
    expect((await sync(feed())).outcome).toBe("ok");
  });
});
