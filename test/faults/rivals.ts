import { deepStrictEqual, match, strictEqual } from "node:assert";
import { audit, wantedKeys } from "./audit.js";
import { type Process, type Site, until, withSite } from "./site.js";

export interface Size {
  records: number;
  server?: string | undefined;
}

export const allReceived = (site: Site): Promise<void> =>
  until(
    "the receiver has every record",
    () => new Set(site.receiver.keys()).size === wantedKeys(site).length,
  );

/** A daemon that is stopped before this may say on standard error that it waits for its receiver. */
export async function allSettled(site: Site): Promise<void> {
  await allReceived(site);
  await until(
    "each receipt is stored",
    async () => (await site.probe.rows("select 1 from wakes where state = 'offered'")).length === 0,
  );
}

/** Eight processes start at once on an empty database, and none honours another's lease on the source. */
export function race({ records, server }: Size) {
  return withSite({ server }, async (site) => {
    site.arrive(records);
    const ends = await Promise.all(
      Array.from({ length: 8 }, () => site.run("sync --force --since 1d --json")),
    );
    deepStrictEqual(
      ends.map(({ code, stderr }) => ({ code, stderr })),
      ends.map(() => ({ code: 0, stderr: "" })),
    );
    const result = await audit(site);
    strictEqual(result.uncertain, 0);
    return result;
  });
}

/** A frozen process keeps SQLite's lock for good, which is another fault. */
export async function freeze({ probe }: Site, { child }: Process): Promise<void> {
  await until("it is frozen outside a transaction", async () => {
    child.kill("SIGSTOP");
    await new Promise((resolve) => setTimeout(resolve, 20));
    return !(await probe.isWriting()) || !child.kill("SIGCONT");
  });
}

/** The thawed process, left alone, must still poll and wake. */
async function goesOnAlone(site: Site, thawed: Process, rival: Process, records: number): Promise<void> {
  strictEqual((await rival.stop()).code, 0);
  site.arrive(records);
  await allReceived(site);
  const { code, stderr } = await thawed.stop();
  strictEqual(code, 0, stderr);
}

/** A daemon freezes with Linear's answer on its way, and thaws once a rival has stored the same rows. */
export function freezeInPoll({ records, server }: Size) {
  return withSite({ server, linear: { timeout: "5m" } }, async (site) => {
    await site.succeed("sync");
    site.arrive(records);
    const frozen = site.start("run");
    const request = await site.holdRequest();
    await freeze(site, frozen);
    request.release();

    const rival = site.start("run");
    await allReceived(site);
    const runs = await site.look((inbox) => inbox.runs({ limit: 1000 }));
    strictEqual(runs.find(({ id }) => id === 2)?.error?.code, "interrupted");
    frozen.child.kill("SIGCONT");
    await until("the thawed run has ended", () => /linear: /.test(frozen.output.stdout.split("\n")[2] ?? ""));
    match(frozen.output.stdout, /another process|busy/);
    await goesOnAlone(site, frozen, rival, records);
    return audit(site);
  });
}

/** A daemon freezes while its receiver works. Past the wake's timeout a rival calls it uncertain, and goes on. */
export function freezeInWake({ records, server }: Size) {
  return withSite({ server, wake: { timeout: "10s" } }, async (site) => {
    await site.succeed("sync");
    site.arrive(records);
    const frozen = site.start("run");
    const wake = await site.receiver.hold();
    await freeze(site, frozen);
    wake.release();

    const rival = site.start("run");
    await allReceived(site);
    const uncertain = await site.look((inbox) => inbox.wakes({ state: "uncertain" }));
    deepStrictEqual(
      uncertain.map(({ id }) => id),
      [site.receiver.log[0]?.id],
    );
    frozen.child.kill("SIGCONT");
    await goesOnAlone(site, frozen, rival, records);
    return audit(site);
  });
}
