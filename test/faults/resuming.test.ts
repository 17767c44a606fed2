import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { engines } from "../support/database.js";
import { POSTGRES_URL } from "../support/postgres.js";
import { freeze } from "./rivals.js";
import { type Site, until, withSite } from "./site.js";

vi.setConfig({ testTimeout: 120_000 });

const RULES = {
  per: "issue",
  feedback: ["reply", "failure"],
  on_uncertain: "resume",
  on_message: "interrupt",
  shutdown_grace: "0s",
};
const ANSWER = expect.stringContaining("has finished");
const FAILURE = expect.stringContaining("ended early");

const posted = ({ simulator }: Site): string[] =>
  simulator.comments.filter(({ user }) => user?.id === simulator.viewer.id).map(({ body }) => body);

const started = ({ receiver }: Site, count: number) =>
  until(`${count} commands have started`, () => receiver.log.length >= count);

const starts = ({ receiver }: Site) => receiver.log.map(({ resumed = "new", texts }) => [resumed, ...texts]);

function assign({ simulator }: Site) {
  const issue = simulator.addIssue();
  simulator.assign({ issue });
  return issue;
}

/** Once `count` comments are posted, ends the daemon, and sees that a later process finds nothing to do. */
async function endOf(site: Site, count: number, daemon?: { stop(): Promise<unknown> }) {
  await until("the comments are posted", () => posted(site).length >= count);
  await daemon?.stop();
  await site.succeed("sync --force");
  expect(site.receiver.commands.overlaps).toEqual([]);
  expect(site.receiver.commands.live()).toEqual([]);
  const wakes = await site.look((inbox) => inbox.wakes());
  return { posted: posted(site), wakes: wakes.map(({ state, attempt }) => `${state} ${attempt}`) };
}

describe.each(engines)("on %s", (engine) => {
  /** Each command works until `finish` is called. */
  function withAgent(wake: object, work: (site: Site, finish: () => void) => Promise<void>, schedule = "1s") {
    const server = engine === "postgres" ? POSTGRES_URL : undefined;
    return withSite(
      { server, command: true, wake: { ...RULES, ...wake }, linear: { schedule } },
      async (site) => {
        await site.poll();
        let finish = () => {};
        const finished = new Promise<void>((resolve) => (finish = resolve));
        site.receiver.atWork = () => finished;
        await work(site, finish);
      },
    );
  }

  test.for([
    ["SIGTERM", "shutdown"],
    ["SIGKILL", "crash"],
  ] as const)("three agents at work all resume after the daemon gets %s", ([signal, cause]) =>
    withAgent({}, async (site, finish) => {
      for (let count = 0; count < 3; count++) assign(site);
      const first = site.start("run");
      await started(site, 3);
      await first.stop(signal);
      const second = site.start("run");
      await started(site, 6);
      finish();
      expect(await endOf(site, 3, second)).toEqual({
        posted: Array(3).fill(ANSWER),
        wakes: Array(3).fill("consumed 2"),
      });
      expect(starts(site).slice(3)).toEqual(Array(3).fill([cause, "assigned"]));
    }),
  );

  test("max_attempts ends a loop of crashes with a failure note, and a restart does not count", () =>
    withAgent({ max_attempts: 2 }, async (site) => {
      assign(site);
      for (const [at, signal] of (["SIGKILL", "SIGTERM", "SIGKILL"] as const).entries()) {
        const daemon = site.start("run");
        await started(site, at + 1);
        expect(posted(site)).toEqual([]);
        await daemon.stop(signal);
      }
      expect(await endOf(site, 1, site.start("run"))).toEqual({ posted: [FAILURE], wakes: ["uncertain 3"] });
      expect(starts(site).map(([cause]) => cause)).toEqual(["new", "crash", "shutdown"]);
    }));

  test("a timeout is held, also across a restart", () =>
    withAgent({ timeout: "3s" }, async (site) => {
      assign(site);
      expect(await endOf(site, 1, site.start("run"))).toEqual({ posted: [FAILURE], wakes: ["uncertain 1"] });
    }));

  test("a correction that one `sync` stores cuts in on another's work", () =>
    withAgent({}, async (site, finish) => {
      const issue = assign(site);
      const working = site.start("sync --force");
      await started(site, 1);
      site.say("@agent it is users_old.", { issue });
      const cron = site.start("sync --force");
      await started(site, 2);
      finish();
      for (const { finished } of [working, cron]) expect(await finished).toMatchObject({ code: 0 });
      expect((await endOf(site, 0)).wakes).toEqual(["consumed 2"]);
      expect(posted(site)).not.toContainEqual(FAILURE);
      expect(starts(site)[1]).toEqual(["interrupted", "assigned", "@agent it is users_old."]);
    }));

  test("a burst of corrections, more than max_attempts, reaches one wake in order", () =>
    withAgent({ max_attempts: 2, max_records: 40 }, async (site, finish) => {
      const issue = assign(site);
      const daemon = site.start("run");
      await started(site, 1);
      const texts = ["assigned"];
      for (const size of [1, 1, 1, 9]) {
        for (let count = 0; count < size; count++) {
          texts.push(`@agent correction ${texts.length}`);
          site.say(texts.at(-1) ?? "", { issue });
        }
        await until("the last one is given", () => site.receiver.log.at(-1)?.texts.at(-1) === texts.at(-1));
      }
      finish();
      await until(
        "it is done",
        async () => (await site.look((inbox) => inbox.wakes()))[0]?.state === "consumed",
      );
      expect((await endOf(site, 0, daemon)).wakes).toEqual([expect.stringContaining("consumed")]);
      expect(posted(site)).not.toContainEqual(FAILURE);
      expect(site.receiver.log.at(-1)?.texts).toEqual(texts);
    }));

  test("a stop during the interruption ends the work, and nothing resumes", () =>
    withAgent(
      {},
      async (site) => {
        // The command outlives SIGTERM, and freezes the daemon at it, so the interruption lasts until the thaw.
        const script = `trap '[ -e told ] || kill -STOP $(<daemon.pid); touch told' TERM
          exec 4<&0; "$@" <&4 & while :; do sleep 0.05; done`;
        const exec = ["bash", "-c", script, "bash", ...site.receiver.commands.exec];
        site.configure({ consumers: { agent: { wake: { ...site.wake, exec } } } });
        await site.succeed("sync");
        const issue = assign(site);
        await site.poll({}, { force: true });
        const daemon = site.start("run");
        writeFileSync(join(site.folder, "daemon.pid"), String(daemon.child.pid));
        await started(site, 1);
        site.say("@agent it is users_old.", { issue });
        const told = until("the command is told to end", () => existsSync(join(site.folder, "told")));
        // Together, since the daemon may have been frozen with a lock that the poll still needs.
        await Promise.all([site.poll({}, { force: true }), told.then(() => freeze(site, daemon))]);
        site.say("stop", { issue });
        await site.poll({}, { force: true });
        daemon.child.kill("SIGCONT");
        const end = await endOf(site, 1, daemon);
        expect(end.wakes).toEqual(["stopped 1"]);
        expect(end.posted).toEqual([expect.stringContaining("was stopped")]);
        expect(site.receiver.log).toHaveLength(1);
      },
      "1h",
    ));
});
