import assert from "node:assert/strict";
import { closeSync, copyFileSync, fsyncSync, openSync } from "node:fs";
import { openInbox } from "linear-inbox";
import { startChild } from "../harness/children.js";
import { pluck, quantile, ratio, series, timed } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";
import { makeUsedInbox } from "../harness/used-inbox.js";

export const title = "retention of a large backlog, beside another writer";

function copyToFile(scope, template) {
  const path = scope.file();
  copyFileSync(template, path);
  // Or retention's first checkpoint would wait for the whole copy to reach the disk.
  const file = openSync(path, "r+");
  fsyncSync(file);
  closeSync(file);
  return path;
}

async function copyToPostgres(scope, template, server) {
  const { schema, database } = server.newSchema(scope);
  const inbox = await openInbox({ database: template });
  await inbox.copyTo(database).finally(() => inbox.close());
  await server.analyze(schema);
  return database;
}

async function removeAll(scope, database, writer) {
  const sources = [{ name: "feed", async *poll() {} }];
  const inbox = await openInbox({ database, sources, messageTtlDays: 0 });
  scope.defer(() => inbox.close());
  assert.notDeepEqual(await inbox.history({ limit: 1 }), []);
  await writer("start", database);
  const ms = await timed(() => inbox.sync({ wake: false }));
  const waits = await writer("stop");
  assert.deepEqual(await inbox.history({ limit: 1 }), []);
  return { ms, p99Ms: quantile(waits, 0.99), longestMs: Math.max(...waits) };
}

function compare(engine, sizes, runs) {
  const both = (name, field) =>
    sizes.map((size, n) => series(`${engine}, ${name}, ${number(size)}`, "ms", pluck(runs[n], field)));
  const times = both("retention", "ms");
  const p99 = both("the writer's wait, 99th percentile", "p99Ms");
  const longest = both("the writer's longest wait", "longestMs");
  return {
    series: [...times, ...p99, ...longest],
    figures: [
      ratio(`${engine}, time, large / small`, times[1], times[0], { atMost: 12 }),
      ratio(`${engine}, 99th percentile wait, large / small`, p99[1], p99[0], { atMost: 1.5 }),
      ratio(`${engine}, longest wait, large / small`, longest[1], longest[0], { atMost: 3 }),
    ],
  };
}

export async function measure({ quick, scope, postgres }) {
  const sizes = quick ? [200, 2000] : [10_000, 100_000];
  const templates = sizes.map(() => scope.file());
  for (const [n, consumed] of sizes.entries()) await makeUsedInbox(templates[n], { consumed });
  const writer = startChild(scope, "writer.js");
  const server = postgres && (await openServer(scope, postgres));
  const engines = { SQLite: copyToFile, ...(server && { Postgres: copyToPostgres }) };

  const parts = [];
  for (const [engine, copy] of Object.entries(engines)) {
    const trial = (template) => () =>
      scoped(async (inner) => removeAll(inner, await copy(inner, template, server), writer));
    const [small, large] = templates.map(trial);
    // Cold code would slow the small side most.
    await small();
    // The large side takes long, so it runs once, between runs of the small one.
    const [before, middle, ...after] = [await small(), await large(), await small(), await small()];
    parts.push(compare(engine, sizes, [[before, ...after], [middle]]));
  }
  return {
    method: `A sync() with nothing to fetch removes every record of an inbox. They have no texts, and a waking consumer
      has consumed them. Meanwhile another process commits one small write after another, and notes how long it waits for
      the lock. ${postgres ? "" : "Postgres is skipped, since TEST_DATABASE_URL is not set."}`,
    series: pluck(parts, "series").flat(),
    figures: pluck(parts, "figures").flat(),
  };
}
