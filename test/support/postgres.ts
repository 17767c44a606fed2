import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { systemClock } from "@linear-inbox/core";
import { openStore } from "@linear-inbox/store";
import pg from "pg";
import { onTestFinished } from "vitest";
import { type ManualClock, manualClock } from "./manual-clock.js";

export const POSTGRES_URL = process.env.TEST_DATABASE_URL || undefined;

const admin = new pg.Pool({ connectionString: POSTGRES_URL, max: 2, allowExitOnIdle: true });
admin.on("error", () => {});

/** Runs SQL on the test server, outside any inbox. */
export const onServer = (text: string, values?: unknown[]) => admin.query(text, values);

export const schemaOf = (location: string) => new URL(location).searchParams.get("schema");

/** The location of an inbox in a schema that does not exist yet, dropped when the test ends. */
export function newSchema(): string {
  const url = new URL(POSTGRES_URL ?? "");
  url.searchParams.set("schema", `test_${randomBytes(6).toString("hex")}`);
  onTestFinished(async () => void (await onServer(`drop schema if exists ${schemaOf(url.href)} cascade`)));
  return url.href;
}

// A manual clock must not move on while what its last timer began is waiting for the server.
let waiting = 0;
for (const [owner, method] of [
  [pg.Client.prototype, "query"],
  [pg.Pool.prototype, "connect"],
]) {
  const original = owner[method];
  owner[method] = function (...args) {
    const result = original.apply(this, args);
    if (result?.then) {
      waiting++;
      result.catch(() => {}).then(() => waiting--);
    }
    return result;
  };
}

async function quiet(): Promise<void> {
  for (let calm = 0; calm < 3; calm = waiting > 0 ? 0 : calm + 1) await nextTurn();
}

/** A manual clock that the inbox's `now_ms()` follows. */
export async function withServerClock(location: string): Promise<ManualClock> {
  const schema = schemaOf(location);
  await (await openStore(location, systemClock)).close();
  const clock = manualClock(undefined, {
    settle: quiet,
    moving: async (to) => void (await onServer(`update ${schema}.test_clock set at = ${Math.floor(to)}`)),
  });
  await onServer(`create table ${schema}.test_clock as select ${clock.now()}::bigint as at;
    create or replace function ${schema}.now_ms() returns bigint language sql as 'select at from ${schema}.test_clock'`);
  return clock;
}
