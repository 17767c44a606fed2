import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { audit } from "./audit.js";
import { allReceived, type Size } from "./rivals.js";
import { type Process, type Site, until, withSite } from "./site.js";

export const canLimitFiles = spawnSync("prlimit", ["--version"]).status === 0;

/** Root may write to any file, so its commands run as `nobody`. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
export const canDropRights =
  !NOBODY ||
  spawnSync(process.execPath, ["-e", "fs.readFileSync(process.argv[1])", new URL(import.meta.url).pathname], {
    ...NOBODY,
    cwd: "/",
  }).status === 0;

const SYNC = "sync --force --json";

/** A sync must exit 1 with `storage`, the problem and a fix, and no stack trace. */
async function expectRefusal(sync: Process, problem: RegExp): Promise<void> {
  const { code, stdout, stderr } = await sync.finished;
  strictEqual(code, 1, stdout + stderr);
  const printed = JSON.parse(stdout);
  const error = printed.error ?? printed.runs[0].error;
  strictEqual(error.code, "storage");
  match(error.message, problem);
  ok(error.fix);
  ok(!/^\s+at /m.test(stderr), stderr);
}

/** Some records are stored and delivered, and as many again are waiting in Linear. */
function halfway<T>({ records }: Size, work: (site: Site) => Promise<T>): Promise<T> {
  return withSite({}, async (site) => {
    site.arrive(records);
    await site.succeed("sync --since 1d");
    site.arrive(records);
    return work(site);
  });
}

/** No file may grow past a limit, which is a little higher for each of `steps` syncs, and is then lifted. */
export function fullDisk({ steps }: { steps: number }) {
  return withSite({}, async (site) => {
    await site.succeed("sync");
    for (let step = 0; step < steps; step++) {
      site.arrive(40, "x".repeat(3000));
      const bytes = 1000 + Math.floor((step * 400_000) / steps);
      const sync = site.start(SYNC, { under: ["prlimit", `--fsize=${bytes}:`] });
      // A sync that cannot store a receipt waits until there is room.
      sync.child.stderr.on("data", () => {
        if (sync.output.stderr.includes("no wake can be offered or settled"))
          spawnSync("prlimit", [`--pid=${sync.child.pid}`, "--fsize=unlimited:"]);
      });
      await expectRefusal(sync, /cannot be read or written|disk is full/);
    }
    return audit(site);
  });
}

export function readOnly(size: Size) {
  return halfway(size, async (site) => {
    const { folder, database } = site;
    const before = readFileSync(database);
    if (NOBODY) for (const path of [folder, database]) chownSync(path, NOBODY.uid, NOBODY.gid);
    for (const [folderMode, fileMode] of [
      [0o500, 0o600],
      [0o700, 0o000],
      [0o700, 0o400],
    ] as const) {
      chmodSync(folder, folderMode);
      chmodSync(database, fileMode);
      await expectRefusal(site.start(SYNC, { user: NOBODY }), /read-only|cannot be opened/).finally(() => {
        chmodSync(folder, 0o700);
        chmodSync(database, 0o600);
      });
    }
    ok(readFileSync(database).equals(before));
    // The fix that the error gives must be enough.
    for (const path of [`${database}-wal`, `${database}-shm`].filter(existsSync)) chmodSync(path, 0o600);
    await site.succeed("sync", { user: NOBODY });
    return audit(site);
  });
}

/** Another program holds the write lock. Reading still works, `sync` gives up, and `run` waits it out. */
export function locked(size: Size) {
  return halfway(size, async (site) => {
    const holder = new Sqlite(site.database);
    holder.exec("begin immediate");
    const daemon = site.start("run");
    try {
      await site.succeed("read");
      await expectRefusal(site.start(SYNC), /locked by another process/);
      await until("the daemon reports the lock", () => daemon.output.stderr.includes("is locked"));
    } finally {
      holder.close();
    }
    await allReceived(site);
    strictEqual((await daemon.stop()).code, 0);
    return audit(site);
  });
}

/** The file is overwritten in places. It is refused and left alone, and a backup then catches up. */
export function damaged(size: Size) {
  return halfway(size, async (site) => {
    const { folder, database } = site;
    await site.succeed("backup backup.db");
    const sound = readFileSync(database);
    const { size: length } = statSync(database);
    for (const [from, to] of [
      [0, 100],
      [4096, length],
    ]) {
      const spoiled = Buffer.from(sound).fill(0xa5, from, to);
      writeFileSync(database, spoiled);
      await expectRefusal(site.start(SYNC), /damaged/);
      deepStrictEqual((await site.run("backup second.db")).code, 1);
      ok(readFileSync(database).equals(spoiled));
    }
    renameSync(join(folder, "backup.db"), database);
    return audit(site);
  });
}
