import { spawnSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Site } from "./site.js";

const LIBFAKETIME = spawnSync("faketime", ["-m", "-f", "+0", "printenv", "LD_PRELOAD"], {
  encoding: "utf8",
}).stdout?.trim();

export const canStepClock = Boolean(LIBFAKETIME);

/** The wall clock of processes that start with `env`, and of the site's Postgres. As in a real sleep, timers do not follow it. */
export function machineClock({ folder, database, probe }: Site) {
  const file = join(folder, "clock-offset");
  writeFileSync(file, "+0");
  return {
    env: {
      LD_PRELOAD: LIBFAKETIME,
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
    },
    /** Sets it this far from the true time. */
    async setOffset(minutes: number): Promise<void> {
      writeFileSync(`${file}.new`, `${minutes < 0 ? "" : "+"}${minutes}m`);
      renameSync(`${file}.new`, file);
      if (!database.startsWith("postgres")) return;
      await probe.execute(`create or replace function now_ms() returns bigint language sql volatile
        as 'select floor(extract(epoch from clock_timestamp()) * 1000)::bigint + ${minutes * 60_000}'`);
    },
  };
}
