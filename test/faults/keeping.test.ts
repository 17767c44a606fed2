import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { linear, openInbox } from "@linear-inbox/host";
import { expect, test } from "vitest";
import { newSchema, onServer, POSTGRES_URL, schemaOf } from "../support/postgres.js";
import { audit, wantedKeys } from "./audit.js";
import { allSettled } from "./rivals.js";
import { until, withSite } from "./site.js";

test("a backup taken during writes is whole, and polls on to every record once", () =>
  withSite({}, async (site) => {
    await site.succeed("sync");
    const daemon = site.start("run");
    let writing = true;
    const arrivals = (async () => {
      for (; writing && wantedKeys(site).length < 900; await sleep(30)) site.arrive(3);
    })();
    await until("the daemon is at work", () => site.receiver.log.length > 0);
    const names = ["first.db", "second.db"];
    for (const name of names) await site.succeed(`backup ${name}`);
    writing = false;
    await arrivals;
    await allSettled(site);
    expect(await daemon.stop()).toMatchObject({ code: 0, stderr: "" });

    const { apiKey, url: apiUrl } = site.simulator;
    for (const name of names) {
      const inbox = await openInbox({
        database: join(site.folder, name),
        sources: [linear({ apiKey, apiUrl })],
      });
      expect((await inbox.status()).lastSeq).toBeGreaterThan(0);
      await inbox.sync({ force: true });
      const { records } = await (await inbox.consumer()).read({ limit: 1000 });
      const findings = await inbox.doctor().finally(() => inbox.close());
      expect(records.map(({ key }) => key).sort()).toEqual(wantedKeys(site).sort());
      expect(findings.filter(({ level }) => level === "error")).toEqual([]);
    }
  }));

/** A pg_dump that is older than the server refuses it. */
const canDump =
  POSTGRES_URL && spawnSync("pg_dump", ["-s", "-t", "pg_catalog.pg_am", POSTGRES_URL]).status === 0;

test.runIf(POSTGRES_URL)("polls and wakes go on after `copy` to Postgres (needs TEST_DATABASE_URL)", () =>
  withSite({}, async (site) => {
    site.arrive(12);
    await site.succeed("sync --since 1d");
    site.arrive(12);
    const target = newSchema();
    const { stdout } = await site.run(`copy --json --to ${target}`);
    expect(JSON.parse(stdout)).toMatchObject({ records: 12 });
    expect(await audit(site, target)).toMatchObject({ records: 24, uncertain: 0 });
  }),
);

test.runIf(canDump)("polls and wakes go on after a restore of pg_dump's file (needs TEST_DATABASE_URL)", () =>
  withSite({ server: POSTGRES_URL }, async (site) => {
    site.arrive(12);
    await site.succeed("sync --since 1d");
    const [schema, file] = [schemaOf(site.database), join(site.folder, "inbox.dump")];
    expect(spawnSync("pg_dump", ["-Fc", "-n", schema, "-f", file, POSTGRES_URL]).status).toBe(0);
    await onServer(`drop schema ${schema} cascade`);
    expect(spawnSync("pg_restore", ["-1", "-d", POSTGRES_URL, file]).status).toBe(0);
    site.arrive(12);
    expect(await audit(site)).toMatchObject({ records: 24, uncertain: 0 });
  }),
);
