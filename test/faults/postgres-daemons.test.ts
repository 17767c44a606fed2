import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openInbox } from "@linear-inbox/host";
import { describe, test } from "vitest";
import { recordingLogger } from "../support/inbox.js";
import { POSTGRES_URL } from "../support/postgres.js";
import { audit, wantedKeys } from "./audit.js";
import { startProxy } from "./proxy.js";
import { allReceived, allSettled } from "./rivals.js";
import { type Site, until, withSite } from "./site.js";

const server = POSTGRES_URL;
const SCRIPT = fileURLToPath(new URL("../../scripts/with-postgres.sh", import.meta.url));
const hasServerPrograms =
  spawnSync("sh", ["-c", "ls /usr/lib/postgresql/*/bin/initdb || command -v initdb"]).status === 0;

/** A cluster that no other test uses. */
async function startCluster() {
  const loop =
    'echo "$TEST_DATABASE_URL"; while read -r _; do sh -c "$TEST_POSTGRES_RESTART" >&2; echo; done';
  const child = spawn(SCRIPT, ["sh", "-c", loop], { stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const { value: url } = await lines.next();
  if (!url) throw new Error("the second cluster did not start");
  return {
    url,
    restart: () => child.stdin.write("\n") && lines.next(),
    stop: () => child.stdin.end() && closed,
  };
}

/** `run`, a `records()` loop and an `each` loop all live through `outage`, and get what arrives before and after it. */
async function liveThrough(site: Site, database: string, outage: (log: string[]) => Promise<unknown>) {
  await site.succeed("sync");
  const logger = recordingLogger();
  const inbox = await openInbox({ database, logger });
  const got = { records: [] as string[], each: [] as string[] };
  const [looper, handler] = [await inbox.consumer("looper"), await inbox.consumer("handler")];
  const loops = Promise.all([
    handler.each(({ key }) => got.each.push(key), { maxPerIssue: 0 }),
    (async () => {
      for await (const { key } of looper.records()) got.records.push(key);
    })(),
  ]);
  const daemon = site.start("run", { database });
  const caughtUp = async (): Promise<void> => {
    const wanted = wantedKeys(site).length;
    await allReceived(site);
    await until("both loops have every record", () =>
      Object.values(got).every(({ length }) => length >= wanted),
    );
    await until("each receipt is stored", async () => (await inbox.wakes({ state: "offered" })).length === 0);
  };
  try {
    site.arrive(6);
    await Promise.race([caughtUp(), loops]);
    const request = await site.holdRequest();
    await outage(logger.lines);
    site.arrive(6);
    request.release();
    await Promise.race([caughtUp(), loops]);
  } finally {
    await inbox.close();
  }
  await loops;
  const { code } = await daemon.stop();
  await audit(site);
  const wanted = wantedKeys(site).sort();
  return {
    actual: { code, records: got.records.sort(), each: got.each.sort() },
    expected: { code: 0, records: wanted, each: wanted },
  };
}

describe.runIf(server).concurrent("on Postgres (needs TEST_DATABASE_URL)", { timeout: 180_000 }, () => {
  test("daemons share a source and its wakes, and go on when one is killed in a poll and a wake", ({
    expect,
  }) =>
    withSite({ server }, async (site) => {
      await site.succeed("sync");
      site.arrive(5);
      const first = site.start("run");
      await site.receiver.hold();
      await site.holdRequest();
      const others = [site.start("run"), site.start("run")];
      await until("the others have found it busy", () =>
        others.every(({ output }) => /busy/.test(output.stdout)),
      );
      await first.stop("SIGKILL");

      site.arrive(40);
      await allSettled(site);
      const ends = await Promise.all(others.map(({ stop }) => stop()));
      expect(ends.map(({ code, stderr }) => ({ code, stderr }))).toEqual(
        Array(2).fill({ code: 0, stderr: "" }),
      );
      expect(await audit(site)).toMatchObject({ records: 45, uncertain: 1 });
    }));

  test("a process frozen inside a transaction loses the lock, and does its work again when it thaws", ({
    expect,
  }) =>
    withSite({ server }, async (site) => {
      await site.succeed("sync");
      site.arrive(10);
      const proxy = await startProxy(site.database);
      const frozen = site.start("sync --json", { database: proxy.url });
      await new Promise((resolve) => {
        proxy.inspect = (sent) => {
          if (!sent.includes("comment:")) return;
          proxy.inspect = undefined;
          resolve(frozen.child.kill("SIGSTOP"));
        };
      });
      expect(await site.probe.isWriting()).toBe(true);
      await site.succeed("sync --force");
      frozen.child.kill("SIGCONT");
      const { stdout } = await frozen.finished.finally(proxy.close);
      expect(JSON.parse(stdout).runs).toMatchObject([{ outcome: "busy", stored: 0 }]);
      expect(await audit(site)).toMatchObject({ records: 10, uncertain: 0 });
    }));

  test.runIf(hasServerPrograms)(
    "run, records() and each survive a restart of the server",
    async ({ expect }) => {
      const cluster = await startCluster();
      const { actual, expected } = await withSite({ server: cluster.url }, (site) =>
        liveThrough(site, site.database, cluster.restart),
      ).finally(cluster.stop);
      expect(actual).toEqual(expected);
    },
  );

  test("run, records() and each survive dropped connections, and a time with none", ({ expect }) =>
    withSite({ server }, async (site) => {
      const proxy = await startProxy(site.database);
      const { actual, expected } = await liveThrough(site, proxy.url, async (log) => {
        proxy.down = true;
        proxy.cut();
        await until("both loops have met the outage", () =>
          [/^warn: no wake can be offered/, /^warn: postgres:/].every((said) =>
            log.some((line) => said.test(line)),
          ),
        );
        proxy.down = false;
      }).finally(proxy.close);
      expect(actual).toEqual(expected);
    }));

  test("a commit whose answer is lost stores nothing twice", ({ expect }) =>
    withSite({ server }, async (site) => {
      await site.succeed("sync");
      site.arrive(10);
      const proxy = await startProxy(site.database);
      let inserted = false;
      proxy.inspect = (sent) => {
        inserted ||= sent.includes("comment:");
        if (!inserted || !sent.includes("commit")) return undefined;
        proxy.inspect = undefined;
        return "cut after";
      };
      const { stdout } = await site.run("sync --json", { database: proxy.url }).finally(proxy.close);
      expect(JSON.parse(stdout).runs).toMatchObject([{ outcome: "failed", error: { code: "storage" } }]);
      expect((await site.look((inbox) => inbox.status())).lastSeq).toBe(5);
      expect(await audit(site)).toMatchObject({ records: 10, uncertain: 0 });
    }));
});
