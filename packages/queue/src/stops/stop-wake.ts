import { InboxError, pasteable } from "@linear-inbox/core";
import { type KnownIssue, labelColumn, type Store, type Tx } from "@linear-inbox/store";
import { hasConsumer } from "../consumers.js";
import type { SeenWake, WakeEntry } from "../reports/wake-entry.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { requireAsSeen, requireWake } from "../wakes/by-hand.js";
import { entryOf } from "../wakes/receipt.js";
import { openWakes } from "../wakes/wake.js";
import { endWork, type Unfinished } from "./end-work.js";

export interface StopResult {
  /** The wakes that were stopped. */
  wakes: WakeEntry[];
  /** How many waiting records were withdrawn. */
  withdrawn: number;
}

interface StopOptions {
  consumer?: string | undefined;
  seen?: SeenWake | undefined;
  /** Newer records are spared, unless they are in the wake that is named. */
  upTo?: number | undefined;
}

interface Place {
  consumer: string;
  lane: string;
  covers(delivery: Unfinished): boolean;
}

/** The wake, and what waits in its lane for the same issues. In a lane of many issues the others flow on. */
async function placesOfWake(tx: Tx, id: string, only: string | undefined): Promise<Place[]> {
  const { consumer, lane, state, ...wake } = await requireWake(tx, id);
  const refuse = (why: string): InboxError =>
    new InboxError("usage", `wake ${wake.id} is ${why}`, {
      fix: "Give an open or uncertain wake, or an issue such as ENG-123.",
    });
  if (consumer !== (only ?? consumer)) throw refuse(`for ${consumer}, not ${only}`);
  if (state === "consumed" || state === "unavailable") throw refuse(state);
  if (state === "stopped") return [];
  const own = await tx.db
    .selectFrom("deliveries")
    .select(["source", "issue_id"])
    .where("wake", "=", wake.id)
    .execute();
  if (own.length === 0) throw refuse("left with no record, since they were purged");
  // The lane may have moved on since the caller looked, and its next wake was not meant.
  const others = (await openWakes(tx)).flatMap((open) => (open.id === wake.id ? [] : open.id));
  const covers = (row: Unfinished): boolean =>
    // After a change of `per`, an issue's earlier wakes are in another lane.
    (row.lane === lane || row.issue_id !== null) &&
    !others.includes(row.wake ?? "") &&
    own.some(({ source, issue_id }) => source === row.source && issue_id === row.issue_id);
  return [{ consumer, lane, covers }];
}

async function placesOfIssue(
  tx: Tx,
  issues: readonly KnownIssue[],
  only: string | undefined,
): Promise<Place[]> {
  const ids = issues.map(({ id }) => labelColumn(id));
  const rows = await tx.db
    .selectFrom("records")
    .innerJoin("deliveries", "deliveries.seq", "records.seq")
    .select(["consumer", "lane", "records.source", "records.issue_id"])
    .distinct()
    .where("records.issue_id", "in", ids)
    .where("state", "in", ["pending", "held", "in-wake"])
    .where((eb) => eb.and({ consumer: only }))
    .execute();
  const sources = [...new Set(rows.map(({ source }) => source))].sort();
  if (new Set(rows.map((row) => row.issue_id)).size > 1) {
    throw new InboxError(
      "usage",
      `${issues[0]?.identifier} names an issue in each of ${sources.join(" and ")}`,
      {
        fix: `Give the wake's id, which ${pasteable("linear-inbox wakes")} lists, or the issue's link or id.`,
      },
    );
  }
  return rows.map(({ consumer, lane }) => ({
    consumer,
    lane,
    covers: ({ issue_id }) => ids.includes(issue_id ?? ""),
  }));
}

/** Stops a wake by its id, or all work on an issue, which several sources may have. */
export function stopWake(
  store: Store,
  target: string | readonly KnownIssue[],
  { consumer, seen, upTo = Number.POSITIVE_INFINITY }: StopOptions = {},
): Promise<StopResult> {
  return store.write(async (tx) => {
    if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
    if (typeof target === "string") await requireAsSeen(tx, target, seen);
    const places = await (typeof target === "string"
      ? placesOfWake(tx, target, consumer)
      : placesOfIssue(tx, target, consumer));
    const result: StopResult = { wakes: [], withdrawn: 0 };
    for (const place of places) {
      const covers = (row: Unfinished): boolean =>
        place.covers(row) && (row.seq <= upTo || row.wake === target);
      const { wakes, withdrawn } = await endWork(tx, {
        ...place,
        covers,
        reason: "hand",
        byHand: true,
      });
      result.wakes.push(...wakes.map(entryOf));
      result.withdrawn += withdrawn;
    }
    return result;
  });
}
