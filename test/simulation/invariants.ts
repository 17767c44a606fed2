import type { Inbox } from "@linear-inbox/host";
import { type Entry, idOf, type Stored } from "./ledger.js";
import { type ConsumerPlan, isFor } from "./plan.js";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

// The checks that span Linear's truth, the log and the consumers' testimony. The ledger and the
// testimony hold those that one commit or one call can break.

function covers({ source, data }: Stored, { notification: { id, createdAt }, ...row }: Row): boolean {
  if (source !== row.source) return false;
  if (data.notice === "unreadable") return data.notificationId === id;
  return Date.parse(data.from ?? "") <= createdAt && createdAt < Date.parse(data.to ?? "");
}

/** The wanted rows that are in no record. The second of a pair has none to join once the first is removed. */
export function missingRows({ workspace, ledger }: World): Row[] {
  return [...workspace.rows.values()].filter((row) => {
    const entry = ledger.entries.get(idOf(row));
    return (
      row.wanted && !entry?.removed && !entry?.record.data.notificationIds?.includes(row.notification.id)
    );
  });
}

export function checkStoredOrNoticed(world: World): void {
  const records = [...world.ledger.entries.values()].map(({ record }) => record);
  for (const row of missingRows(world)) {
    const isExplained = row.excuse ?? records.some((record) => covers(record, row));
    world.journal.check(isExplained, "stored or noticed", `${row.notification.id} is lost`);
  }
  // The stops of a gap are looked for all the same.
  world.stops.checkAllStored((row) => records.some((one) => one.data.notice !== "gap" && covers(one, row)));
}

/** The stored records that are for this consumer, and that by its own word it has not consumed. */
export function owedTo({ ledger, testimony }: World, consumer: ConsumerPlan): Entry[] {
  return [...ledger.entries.values()].filter((entry) => !entry.removed && testimony.lacks(consumer, entry));
}

/** Needs a moment at which no other process runs. */
export async function checkConsumedOrListed(world: World, inbox: Inbox): Promise<void> {
  const { journal, ledger, plan, testimony, stops } = world;
  const wakes = await inbox.wakes({ limit: 1000 });
  const unsettled = wakes.filter(({ state }) => !["consumed", "unavailable", "stopped"].includes(state));
  if (unsettled.some(({ state }) => state === "uncertain")) journal.count("listed uncertain");
  if ((await inbox.consumers()).some(({ held }) => held > 0)) journal.count("listed held");

  for (const consumer of plan.consumers) {
    const { name, kind } = consumer;
    const { records, unread } = await (await inbox.consumer(name)).read({ limit: 1000 });
    if (unread > 0) journal.count("listed unread");
    if (kind === "reader") testimony.shown(consumer, records, testimony.beforeRead());
    const counted = `${name} is told of ${unread} and given ${records.length}`;
    journal.check(unread === records.length, "unread counts are true", counted);
    const inWakes = unsettled.flatMap((wake) => (wake.consumer === name ? wake.seqs : []));
    const listed = new Set(
      [...records.map(({ seq }) => seq), ...inWakes].map((seq) => ledger.bySeq.get(seq)),
    );
    for (const entry of owedTo(world, consumer)) {
      const rule = stops.hasStopOnIssue(name, entry.record)
        ? "nothing newer is withdrawn"
        : consumer.when === "addressed"
          ? "every request is answered"
          : "consumed or listed";
      journal.check(listed.has(entry), rule, `${name} lost ${entry.record.seq}`);
    }
  }
}

/** Whether a consumer that marks read has consumed the record behind this row. Settings that changed leave room for both. */
function isToBeMarked(world: World, row: Row, rule: "may" | "must"): boolean {
  const { ledger, plan, settings, testimony, standing } = world;
  const entry = ledger.entries.get(idOf(row));
  if (!entry?.record.data.notificationIds?.includes(row.notification.id)) return false;
  const { versions, record: latest } = entry;
  return plan.consumers.some((consumer) => {
    const { name, kind } = consumer;
    const since = settings.of(name, testimony.takenIn(name, latest)?.version ?? entry.version);
    const marks = since[rule === "may" ? "some" : "every"](({ markRead }) => markRead);
    if (!marks || (rule === "must" && kind === "reader" && !settings.hasSameShare(name, entry.version)))
      return false;
    // The check before a later attempt may have taken it out of a wake that was then acknowledged.
    if (rule === "must" && kind !== "reader" && standing.excuses(name, latest)) return false;
    const getsMention =
      row.notification.type.endsWith("Mention") && since.every((one) => isFor(plan, one, latest));
    return (getsMention ? [latest] : versions).some((record) => testimony.hasConsumed(consumer, { record }));
  });
}

export function watchReadMarks(world: World): void {
  const { workspace, journal } = world;
  workspace.linear.onRequest(({ query, variables }) => {
    for (const [, name = ""] of query.matchAll(/notificationUpdate\(id: \$(\w+)/g)) noteMark(variables[name]);
  });
  function noteMark(id: unknown): void {
    const row = workspace.rows.get(String(id));
    if (row && workspace.fault === "entity-missing") row.denied = true;
    journal.count("marked read", String(id));
    journal.check(
      row && isToBeMarked(world, row, "may"),
      "not marked read early",
      `nobody has consumed ${id}`,
    );
  }
}

/** The notifications that should have been marked read by now. */
export function unmarkedRows(world: World): Row[] {
  return [...world.workspace.rows.values()].filter((row) => {
    const isPurged = world.ledger.entries.get(idOf(row))?.removed === "by a purge";
    return row.notification.readAt === null && !isPurged && !row.denied && isToBeMarked(world, row, "must");
  });
}
