import { setTimeout as sleep } from "node:timers/promises";
import { createRandom, type Random } from "../../packages/simulator/src/random.js";
import { audit } from "./audit.js";
import { type Process, type Site, withSite } from "./site.js";

/** Starts a process on a backlog, and freezes it a moment after a request or a wake. Undefined if it finished first. */
async function freezeAtWork(site: Site, random: Random): Promise<Process | undefined> {
  site.simulator.advance(30_000);
  site.arrive(12 + random.below(20));
  const afterWake = random.below(3) === 0;
  let countdown = 1 + random.below(afterWake ? 2 : 3);
  const delayMs = random.below(afterWake ? 15 : 40);
  const workMs = random.below(6);

  const { promise: due, resolve } = withResolver();
  const count = (): void => void (--countdown === 0 && resolve());
  const off = site.simulator.onRequest(() => (afterWake ? undefined : count()));
  site.receiver.atWork = () => {
    if (afterWake) count();
    return sleep(workMs);
  };
  const victim = site.start(random.below(2) === 0 ? "run" : "sync");
  const ended = await Promise.race([victim.finished, due.then(() => sleep(delayMs))]);
  off();
  site.receiver.atWork = undefined;
  if (ended && ended.code !== 0) throw new Error(`a process failed by itself: ${ended.stderr}`);
  return !ended && victim.child.kill("SIGSTOP") ? victim : undefined;
}

function withResolver(): { promise: Promise<void>; resolve(): void } {
  let resolve = (): void => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

/**
 * SIGKILLs `run` and `sync` while they work. Each is stopped first, only so that it can be seen whether it
 * dies inside a transaction. Its leases are then set to have run out, which spares 15 seconds a kill.
 */
export function killAtRandom({ kills, seed, server, onKill }: KillOptions) {
  const random = createRandom(seed, "kills");
  return withSite({ server, seed }, async (site) => {
    const { probe } = site;
    const hit = { run: 0, transaction: 0, wake: 0, nothing: 0 };
    await site.succeed("sync");
    for (let done = 0; done < kills; ) {
      const victim = await freezeAtWork(site, random);
      if (!victim) continue;
      await sleep(2);
      const transaction = await probe.isWriting();
      const { code, stderr } = await victim.stop("SIGKILL");
      if (code !== null) continue;
      if (stderr.includes("failed")) throw new Error(`a process failed before it was killed: ${stderr}`);
      await probe.settle();
      const run = await probe.change("update sources set lease_until = 0 where lease_until > 0");
      const wake = await probe.change("update wakes set lease_until = 0 where lease_until > 0");
      hit.run += run;
      hit.wake += wake;
      if (transaction) hit.transaction++;
      if (!(run || wake || transaction)) hit.nothing++;
      done++;
      onKill?.(done);
    }
    return { kills, hit, ...(await audit(site)) };
  });
}

interface KillOptions {
  kills: number;
  seed: number;
  server?: string | undefined;
  onKill?(done: number): void;
}
