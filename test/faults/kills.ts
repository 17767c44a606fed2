import { ok } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { createRandom, type Random } from "../../packages/simulator/src/random.js";
import { audit } from "./audit.js";
import { type Process, type Site, until, withSite } from "./site.js";

const CONCURRENCY = 3;

/** Starts a process on a backlog, and freezes it a moment after a request or a wake. Undefined if it finished first. */
async function freezeAtWork(site: Site, random: Random): Promise<Process | undefined> {
  const daemon = random.below(2) === 0;
  site.receiver.atWork = undefined;
  // `run` would wait out the lease of a poller that was killed. A forced poll passes it, and wakes no one.
  if (daemon) await site.poll({}, { force: true });
  site.simulator.advance(30_000);
  site.arrive(6 + random.below(10));
  const afterWake = random.below(3) === 0;
  let countdown = 1 + random.below(afterWake ? 2 : 3);
  const delayMs = random.below(afterWake ? 15 : 40);
  const workMs = random.below(20);

  const { promise: due, resolve } = withResolver();
  const count = (): void => void (--countdown === 0 && resolve());
  const off = site.simulator.onRequest(() => (afterWake ? undefined : count()));
  let frozen = false;
  const never = new Promise(() => {});
  site.receiver.atWork = async () => {
    if (afterWake) count();
    await sleep(workMs);
    if (frozen) await never;
  };
  const victim = site.start(daemon ? "run" : "sync --force", { detached: true });
  const ended = await Promise.race([victim.finished, due.then(() => sleep(delayMs))]);
  off();
  frozen = true;
  if (ended && ended.code !== 0) throw new Error(`a process failed by itself: ${ended.stderr}`);
  return !ended && victim.child.kill("SIGSTOP") ? victim : undefined;
}

function withResolver(): { promise: Promise<void>; resolve(): void } {
  let resolve = (): void => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

/** Tells whether `query` gives an id that it has not given before. */
function watchIds({ probe }: Site, query: string): () => Promise<boolean> {
  const seen = new Set<unknown>();
  return async () => {
    const before = seen.size;
    for (const { id } of await probe.rows(query)) seen.add(id);
    return seen.size > before;
  };
}

/**
 * SIGKILLs `run` and `sync` while they work on several issues, alone or with their process group. Each is stopped first, only so
 * that it can be seen whether it dies inside a transaction. Its command is never told to finish, and the next
 * process starts at once, so a command that outlived it would be found at work beside another.
 */
export function killAtRandom({ kills, seed, server, onKill }: KillOptions) {
  const random = createRandom(seed, "kills");
  const wake = { per: "issue", concurrency: CONCURRENCY };
  return withSite({ server, seed, command: true, wake, issues: CONCURRENCY + 1 }, async (site) => {
    const { probe, receiver } = site;
    const hit = { run: 0, transaction: 0, wake: 0, command: 0, nothing: 0 };
    const diedInRun = watchIds(site, "select lease_run as id from sources where lease_until > 0");
    const diedInWake = watchIds(site, "select id from wakes where state = 'offered'");
    let orphans: object[] = [];
    const noOrphans = () => !receiver.commands.live().some((command) => orphans.includes(command));
    await site.succeed("sync");
    for (let done = 0; done < kills; ) {
      const victim = await freezeAtWork(site, random);
      await until("no command has outlived its parent", noOrphans);
      if (!victim?.child.pid) continue;
      await sleep(2);
      const transaction = await probe.isWriting();
      orphans = receiver.commands.live();
      if (victim.child.exitCode === null)
        process.kill(victim.child.pid * (random.below(2) ? 1 : -1), "SIGKILL");
      const { code, stderr } = await victim.finished;
      if (code !== null) continue;
      if (stderr.includes("failed")) throw new Error(`a process failed before it was killed: ${stderr}`);
      await probe.settle();
      const [run, wake] = [await diedInRun(), await diedInWake()];
      if (run) hit.run++;
      if (wake) hit.wake++;
      if (transaction) hit.transaction++;
      if (orphans.length > 0) hit.command++;
      if (!(run || wake || transaction)) hit.nothing++;
      done++;
      onKill?.(done);
    }
    await until("no command is left", () => receiver.commands.live().length === 0);
    receiver.atWork = undefined;
    const counts = await audit(site);
    const mostAtOnce = receiver.commands.mostAtOnce();
    ok(mostAtOnce <= CONCURRENCY, `${mostAtOnce} commands were alive at once`);
    return { kills, hit, mostAtOnce, ...counts };
  });
}

interface KillOptions {
  kills: number;
  seed: number;
  server?: string | undefined;
  onKill?(done: number): void;
}
