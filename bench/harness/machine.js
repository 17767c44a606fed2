import { closeSync, fsyncSync, openSync, statfsSync, writeSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from "node:os";
import Sqlite from "better-sqlite3";
import { series } from "./measure.js";
import { scoped } from "./scope.js";

const TMPFS = 0x01021994;
const RAMFS = 0x858458f6;

export function isInMemory(folder) {
  return process.platform === "linux" && [TMPFS, RAMFS].includes(statfsSync(folder).type);
}

/** Appends a page and waits for the disk, as a commit does. */
function fsyncTimes(path) {
  const file = openSync(path, "w");
  const page = Buffer.alloc(4096, 1);
  const times = Array.from({ length: 200 }, () => {
    writeSync(file, page);
    const started = performance.now();
    fsyncSync(file);
    return performance.now() - started;
  });
  closeSync(file);
  return times;
}

export async function describeMachine() {
  if (isInMemory(tmpdir())) {
    console.error(
      `${tmpdir()} is in memory, where a commit costs nothing. Set TMPDIR to a folder on a disk.`,
    );
    process.exit(2);
  }
  const sqlite = new Sqlite(":memory:");
  const sqliteVersion = sqlite.prepare("select sqlite_version()").pluck().get();
  sqlite.close();
  return {
    cpu: cpus()[0]?.model ?? "unknown CPU",
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    platform: `${process.platform} ${process.arch}`,
    load: loadavg()[0],
    node: process.version,
    sqlite: sqliteVersion,
    fsync: series(
      "One fsync in the temp folder",
      "ms",
      await scoped((scope) => fsyncTimes(scope.file("page"))),
    ),
  };
}
