import { deepStrictEqual } from "node:assert";
import type { Inbox } from "@linear-inbox/host";
import type { Site } from "./site.js";

/** The key of each record that Linear's notifications should have become. */
export function wantedKeys({ simulator }: Site): string[] {
  const keys = simulator.notifications.map(({ id, comment }) =>
    comment ? `comment:${comment.id}` : `notification:${id}`,
  );
  return [...new Set(keys)];
}

function expectEachOnce(where: string, wanted: readonly string[], found: readonly string[]): void {
  const open = new Set(wanted);
  const repeatedOrStray = found.filter((key) => !open.delete(key));
  deepStrictEqual({ where, lost: [...open], repeatedOrStray }, { where, lost: [], repeatedOrStray: [] });
}

/** As an operator would: the receiver's log tells which to acknowledge and which to send again. */
async function settleUncertain({ receiver }: Site, inbox: Inbox): Promise<number> {
  const taken = new Set(receiver.log.map(({ id }) => id));
  const wakes = await inbox.wakes({ state: "uncertain", limit: 1000 });
  for (const { id } of wakes) await (taken.has(id) ? inbox.ackWake(id) : inbox.retryWake(id));
  return wakes.length;
}

async function readAll(inbox: Inbox) {
  const consumer = await inbox.consumer();
  const records = [];
  for (;;) {
    const page = await consumer.read({ limit: 1000, ack: true });
    if (page.records.length === 0) return records;
    records.push(...page.records);
  }
}

/**
 * Lets the inbox finish its work, and throws unless each of Linear's notifications was stored once, is read
 * once and reached the receiver once, and no command worked beside another. No process may be running.
 */
export async function audit(site: Site, database = site.database) {
  let uncertain = 0;
  for (let settled = -1; settled !== 0; uncertain += settled) {
    await site.succeed("sync --force", { database });
    settled = await site.look((inbox) => settleUncertain(site, inbox), database);
  }
  const wanted = wantedKeys(site);
  const records = await site.look(readAll, database);
  expectEachOnce(
    "the inbox",
    wanted,
    records.map(({ key }) => key),
  );
  expectEachOnce(
    "the records' notifications",
    site.simulator.notifications.map(({ id }) => id),
    records.flatMap(({ data }) => data.notificationIds),
  );
  expectEachOnce("the receiver's log", wanted, site.receiver.keys());
  deepStrictEqual({ overlaps: site.receiver.commands.overlaps }, { overlaps: [] });
  await site.succeed("doctor", { database });
  return { records: wanted.length, wakes: site.receiver.log.length, uncertain };
}
