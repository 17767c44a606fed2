import { HOUR } from "@linear-inbox/core";
import { sql } from "kysely";
import { labelColumn } from "../columns.js";
import type { Tx } from "../store.js";

// The storage behind the loop guard. Issue ids here are in their column form, and only go back in.

/** How long a wake counts. */
export const GUARD_MS = HOUR;

/** How many wakes the consumer has taken for an issue since a time. */
export async function wakesTaken(tx: Tx, consumer: string, issueId: string, since: number): Promise<number> {
  const { wakes } = await tx.db
    .selectFrom("deliveries")
    .select(sql<number>`count(distinct wake)`.as("wakes"))
    .where((eb) => eb.and({ consumer, issue_id: issueId }))
    .where("counted_at", ">", since)
    .executeTakeFirstOrThrow();
  return wakes;
}

export async function heldIssues(tx: Tx, consumer: string): Promise<string[]> {
  const rows = await tx.db
    .selectFrom("deliveries")
    .select("issue_id")
    .distinct()
    .where((eb) => eb.and({ consumer, state: "held" }))
    .execute();
  return rows.flatMap(({ issue_id }) => issue_id ?? []);
}

/** Holds an issue's pending records. Returns the first of them, unless the issue was held already since a time. */
export async function holdIssue(
  tx: Tx,
  consumer: string,
  issueId: string,
  since: number,
): Promise<number | undefined> {
  const held = await tx.db
    .updateTable("deliveries")
    .set({ state: "held", held_at: tx.now })
    .where((eb) => eb.and({ consumer, state: "pending", issue_id: issueId }))
    .returning("seq")
    .execute();
  if (held.length === 0) return undefined;
  const first = held.reduce((least, { seq }) => Math.min(least, seq), Number.POSITIVE_INFINITY);
  const earlier = await tx.db
    .selectFrom("deliveries")
    .select("seq")
    .where((eb) => eb.and({ consumer, issue_id: issueId }))
    .where("seq", "<", first)
    .where((eb) => eb("state", "=", "held").or("held_at", ">", since))
    .limit(1)
    .executeTakeFirst();
  return earlier ? undefined : first;
}

export async function unhold(tx: Tx, consumer: string, issueId: string): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ state: "pending" })
    .where((eb) => eb.and({ consumer, state: "held", issue_id: issueId }))
    .execute();
}

/** Starts an issue's count afresh, by its identifier or id. Returns how many records flow again, if it is known. */
export async function releaseIssue(tx: Tx, issue: string, consumer?: string): Promise<number | undefined> {
  const label = labelColumn(issue);
  const rows = await tx.db
    .selectFrom("records")
    .select("issue_id")
    .distinct()
    .where((eb) => eb("issue", "=", label).or("issue_id", "=", label))
    .execute();
  if (rows.length === 0) return undefined;
  const ofIssue = tx.db
    .updateTable("deliveries")
    .where((eb) => eb.and({ consumer }))
    .where(
      "issue_id",
      "in",
      rows.map(({ issue_id }) => issue_id),
    );
  await ofIssue.set({ counted_at: null, held_at: null }).execute();
  const released = await ofIssue
    .set({ state: "pending" })
    .where("state", "=", "held")
    .executeTakeFirstOrThrow();
  tx.news = true;
  return Number(released.numUpdatedRows);
}
