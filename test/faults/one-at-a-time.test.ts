import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, type ExpectStatic, test, vi } from "vitest";
import { engines } from "../support/database.js";
import { POSTGRES_URL } from "../support/postgres.js";
import { canStepClock, machineClock } from "./machine-clock.js";
import { startProxy } from "./proxy.js";
import { freeze } from "./rivals.js";
import { type Process, type Site, type StartOptions, until, withSite } from "./site.js";

// These tests mostly wait, so all of them do it together.
vi.setConfig({ maxConcurrency: 30, testTimeout: 180_000 });

/** Longer than a rival takes to count three missed heartbeats. */
const SILENCE_MS = 22_000;

function withAgent<T>(engine: string, wake: object, work: (site: Site) => Promise<T>): Promise<T> {
  const server = engine === "postgres" ? POSTGRES_URL : undefined;
  return withSite({ server, command: true, wake, linear: { schedule: "3s" } }, work);
}

/** Starts a process, and waits until its command is at work on the comment "First". */
async function startWork(site: Site, args: string, options?: StartOptions) {
  await site.poll();
  site.say("First");
  const holder = site.start(args, options);
  return { holder, ...(await site.receiver.hold()) };
}

async function startRival(site: Site, options?: StartOptions): Promise<Process> {
  const rival = site.start("run", options);
  await until("the rival has tried a poll", () => /linear: /.test(rival.output.stdout));
  return rival;
}

/** Each wake's state and attempt, oldest first. */
async function receipts(site: Site): Promise<string[]> {
  const wakes = await site.look((inbox) => inbox.wakes());
  return wakes.map(({ state, attempt }) => `${state} ${attempt}`).reverse();
}

async function expectInTheEnd(expect: ExpectStatic, site: Site, texts: string[], wakes: string[]) {
  const { receiver } = site;
  await until(
    "every wake has come",
    () => receiver.texts().includes("Second") && receiver.log.length >= texts.length,
  );
  expect({ texts: receiver.texts().sort(), overlaps: receiver.commands.overlaps }).toEqual({
    texts,
    overlaps: [],
  });
  await expect.poll(() => receipts(site), { interval: 250 }).toEqual(wakes);
  await expect.poll(receiver.commands.live).toHaveLength(0);
}

/** The first command stays alone through a long wait, and then its work counts, once. */
async function expectUndisturbed(expect: ExpectStatic, site: Site, finish: () => unknown) {
  site.say("Second");
  await sleep(SILENCE_MS);
  expect(site.receiver.texts()).toEqual(["First"]);
  expect(site.receiver.commands.live()).toHaveLength(1);
  await finish();
  await expectInTheEnd(expect, site, ["First", "Second"], ["consumed 1", "consumed 1"]);
}

const retry = { on_uncertain: "retry" };

test.runIf(process.env.REQUIRE_FAKETIME)("faketime is installed", ({ expect }) => {
  expect(canStepClock).toBe(true);
});

describe.concurrent.each(engines)("on %s", (engine) => {
  test.runIf(canStepClock).for([
    { what: "a sleep of ten minutes", minutes: 10, asleep: true },
    { what: "a sleep longer than the timeout", minutes: 120, asleep: true },
    { what: "a step forward longer than the timeout", minutes: 120, asleep: false },
    { what: "a step back", minutes: -10, asleep: false },
  ])("$what takes no wake from its holder (needs faketime)", ({ minutes, asleep }, { expect }) =>
    withAgent(engine, retry, async (site) => {
      const { env, setOffset } = machineClock(site);
      const { holder, release } = await startWork(site, "run", { env });
      const rival = await startRival(site, { env });
      if (asleep) for (const daemon of [holder, rival]) await freeze(site, daemon);
      await setOffset(minutes);
      // The rival is the first to see the new time.
      rival.child.kill("SIGCONT");
      await sleep(2000);
      holder.child.kill("SIGCONT");
      await expectUndisturbed(expect, site, release);
      for (const daemon of [holder, rival]) expect(await daemon.stop()).toMatchObject({ code: 0 });
    }),
  );

  test("a frozen daemon keeps its wake while its command goes on", ({ expect }) =>
    withAgent(engine, retry, async (site) => {
      const { holder, release } = await startWork(site, "run");
      await freeze(site, holder);
      await startRival(site);
      await expectUndisturbed(expect, site, async () => {
        await site.succeed("sync --force");
        release();
        holder.child.kill("SIGCONT");
      });
    }));

  test("a frozen daemon's command is ended at the timeout, before a rival repeats the wake", ({ expect }) =>
    withAgent(engine, { ...retry, timeout: "10s" }, async (site) => {
      const { holder } = await startWork(site, "run");
      await freeze(site, holder);
      await startRival(site);
      await until("the wake is repeated", () => site.receiver.log.length === 2);
      holder.child.kill("SIGCONT");
      site.say("Second");
      await expectInTheEnd(expect, site, ["First", "First", "Second"], ["consumed 2", "consumed 1"]);
      expect(await holder.stop()).toMatchObject({ code: 0 });
    }));

  test.for([
    { what: "`run`", args: "run", group: false },
    { what: "the process group of `run`", args: "run", group: true },
    { what: "`sync`", args: "sync", group: false },
  ])("a SIGKILL of $what ends its command and that one's children", ({ args, group }, { expect }) =>
    withAgent(engine, {}, async (site) => {
      const { holder } = await startWork(site, args, { detached: true });
      process.kill(Number(holder.child.pid) * (group ? -1 : 1), "SIGKILL");
      await holder.finished;
      await expect.poll(() => site.receiver.commands.live().length).toBe(0);
      expect(await receipts(site)).toEqual(["uncertain 1"]);
      site.say("Second");
      site.start(args);
      await expectInTheEnd(expect, site, ["First", "Second"], ["uncertain 1", "consumed 1"]);
    }),
  );

  test("a rival repeats the wake of a killed daemon only once its command has gone", ({ expect }) =>
    withAgent(engine, retry, async (site) => {
      const { holder } = await startWork(site, "run");
      await startRival(site);
      await holder.stop("SIGKILL");
      await until("the wake is repeated", () => site.receiver.log.length === 2);
      site.say("Second");
      await expectInTheEnd(expect, site, ["First", "First", "Second"], ["consumed 2", "consumed 1"]);
    }));
});

describe.runIf(POSTGRES_URL).concurrent("on Postgres alone (needs TEST_DATABASE_URL)", () => {
  test.for([
    { who: "both daemons", rivalToo: true },
    { who: "the holder only", rivalToo: false },
  ])(
    "a command that exits while the database is away from $who is consumed once",
    ({ rivalToo }, { expect }) =>
      withAgent("postgres", retry, async (site) => {
        const proxy = await startProxy(site.database);
        try {
          const { release } = await startWork(site, "run", { database: proxy.url });
          await startRival(site, rivalToo ? { database: proxy.url } : {});
          proxy.down = true;
          proxy.cut();
          release();
          await sleep(SILENCE_MS);
          proxy.down = false;
          site.say("Second");
          await expectInTheEnd(expect, site, ["First", "Second"], ["consumed 1", "consumed 1"]);
        } finally {
          proxy.close();
        }
      }),
  );

  test("the lane of a silent holder on another machine waits, until its wake is retried by hand", ({
    expect,
  }) =>
    withAgent("postgres", {}, async (site) => {
      // Processes with different temporary folders cannot see each other's locks.
      const TMPDIR = join(site.folder, "elsewhere");
      mkdirSync(TMPDIR);
      const { holder } = await startWork(site, "run", { env: { TMPDIR } });
      await startRival(site);
      await holder.stop("SIGKILL");
      site.say("Second");
      await sleep(SILENCE_MS);
      expect(site.receiver.texts()).toEqual(["First"]);
      await site.succeed(`wakes retry ${site.receiver.log[0]?.id}`);
      await expectInTheEnd(expect, site, ["First", "First", "Second"], ["consumed 2", "consumed 1"]);
    }));
});
