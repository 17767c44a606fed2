import { HOUR, isoTime } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

describe.each(engines)("a reload on %s", (engine) => {
  async function started() {
    const database = await newDatabase(engine);
    const { clock } = database;
    const simulator = await newSimulator({ now: clock.now });
    const { write } = newSandbox();
    const account = (keys = {}) => ({
      enabled: true,
      api_key: simulator.apiKey,
      api_url: simulator.url,
      schedule: "1h",
      ...keys,
    });
    const configure = (sync, rest = {}) =>
      write("config.yaml", { database: database.location, sync, ...rest });
    const inbox = await newInbox(database, { config: configure({ linear: account() }), database: undefined });
    const polled = [];
    inbox.start({ onRun: ({ source }) => polled.push(source) });
    await expect.poll(() => polled).toEqual(["linear"]);
    const nextRuns = async () =>
      Object.fromEntries((await inbox.status()).sources.map(({ name, nextRunAt }) => [name, nextRunAt]));
    const after = (ms) => isoTime(clock.now() + ms);
    return { ...database, simulator, inbox, account, configure, polled, nextRuns, after };
  }

  test("adds a source and a consumer, and leaves an unchanged source on its schedule", async () => {
    const { inbox, account, configure, polled, nextRuns, after } = await started();
    configure({ linear: account(), "linear:work": account() }, { consumers: { agent: {} } });
    await inbox.reload();
    await expect.poll(nextRuns).toEqual({ linear: after(HOUR), "linear:work": after(HOUR) });
    expect(polled).toEqual(["linear", "linear:work"]);
    expect((await inbox.consumers())[0]).toMatchObject({
      name: "agent",
      cursors: { linear: 0, "linear:work": 0 },
    });
  });

  test("changes a source, which goes on from its cursor", async () => {
    const { inbox, simulator, account, configure, nextRuns, after } = await started();
    simulator.comment({ actor: { bot: "Deploy bot" } });
    configure({ linear: account({ schedule: "2h", include_bots: true }) });
    await inbox.reload();
    await expect.poll(nextRuns).toEqual({ linear: after(2 * HOUR) });
    expect(await inbox.history()).toMatchObject([{ actor: { kind: "bot" } }]);
  });

  test.each([
    ["switched off", (account) => ({ linear: account({ enabled: false }) })],
    ["taken out", () => ({})],
  ])("unschedules a source that is %s", async (_, sync) => {
    const { inbox, account, configure, advance } = await started();
    configure(sync(account));
    await inbox.reload();
    await advance(2 * HOUR);
    expect(await inbox.runs()).toHaveLength(1);
    expect((await inbox.status()).sources).toMatchObject([
      { name: "linear", enabled: false, nextRunAt: undefined },
    ]);
  });

  test.each([
    ["a bad value", { schedule: "often" }, {}, "schedule"],
    ["an unset key", { api_key: "${NOT_SET_ANYWHERE}" }, {}, "NOT_SET_ANYWHERE"],
    ["another database", {}, { database: "other.db" }, "database"],
  ])("with %s changes nothing, and the old config runs on", async (_, keys, rest, named) => {
    const { inbox, account, configure, advance, polled } = await started();
    configure({ "linear:work": account(), linear: account(keys) }, { consumers: { agent: {} }, ...rest });
    await expect(inbox.reload()).rejects.toMatchObject({
      code: "config",
      message: expect.stringContaining(named),
    });
    await advance(HOUR);
    await expect.poll(() => polled).toEqual(["linear", "linear"]);
    expect(await inbox.status()).toMatchObject({
      sources: [{ name: "linear" }],
      consumers: [{ name: "inbox" }],
    });
  });
});
