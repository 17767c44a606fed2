import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ENDING_MS } from "@linear-inbox/command";
import { MINUTE, SECOND } from "@linear-inbox/core";

// A lock is a folder. Each claimant puts a file in it, and holds the lock if it then finds no live one but its own.

const MACHINE = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
const THIS_RUN = randomUUID();
const TOUCH_MS = 10 * SECOND;
/** For a holder on another machine, or one whose pid a new process has. */
const SILENT_MS = 2 * MINUTE;
const RETRY_MS = 100;

function isAlive(folder: string, claim: string): boolean {
  const [machine, pid, run] = claim.split("_");
  if (run === THIS_RUN) return true;
  const touchedAt = statSync(join(folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - touchedAt) > SILENT_MS) return false;
  if (machine !== MACHINE) return true;
  try {
    return Number(pid) !== process.pid && process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** Gives the function that releases it, or undefined if another holds it. */
export async function tryLock(folder: string): Promise<(() => void) | undefined> {
  const own = [MACHINE, process.pid, THIS_RUN, randomUUID()].join("_");
  const file = join(folder, own);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, "");
  const others = readdirSync(folder).filter((claim) => claim !== own);
  if (others.some((claim) => isAlive(folder, claim))) return void rmSync(file, { force: true });
  const touching = setInterval(() => utimes(file, new Date(), new Date(), () => {}), TOUCH_MS).unref();
  // The commands of a holder that was killed take this long to be ended.
  if (others.length > 0) await setTimeout(ENDING_MS);
  for (const claim of others) rmSync(join(folder, claim), { force: true });
  return () => {
    clearInterval(touching);
    rmSync(file, { force: true });
  };
}

export async function withLock<T>(folder: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const release = await tryLock(folder);
    if (release) return work().finally(release);
    await setTimeout(RETRY_MS * (0.5 + Math.random()), undefined, { signal });
  }
}
