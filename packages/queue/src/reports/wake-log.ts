import { WAKE_STATES, type WakeState } from "@linear-inbox/core";
import { type KnownIssue, labelColumn, type Tx } from "@linear-inbox/store";
import { type Expression, sql } from "kysely";
import { hasConsumer } from "../consumers.js";
import { loadHolders } from "../holders.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { asOf, entryOf, isUndecided } from "../wakes/receipt.js";
import { findWakes, openWakes, type Wake } from "../wakes/wake.js";
import { withIssues } from "./named-issues.js";
import type { WakeEntry } from "./wake-entry.js";

/** What a user called an issue, and the issues that this means. */
interface NamedIssue {
  name: string;
  issues: readonly KnownIssue[];
}

interface WakeQuery {
  consumer?: string | undefined;
  state?: WakeState | undefined;
  undecided?: boolean | undefined;
  issue?: NamedIssue | undefined;
  before?: number | undefined;
  after?: number | undefined;
  limit: number;
}

/** These wakes as they stand now. */
export async function entriesOf(tx: Tx, ids: readonly string[]): Promise<WakeEntry[]> {
  const wakes = await findWakes(tx, ids);
  const holders = wakes.some(({ holder }) => holder)
    ? await loadHolders(tx)
    : { hasLost: () => false, find: () => undefined };
  return wakes.map((wake) => entryOf(asOf(wake, holders, tx.now)));
}

/** Open wakes whose holder has gone or whose time is up. They are uncertain, though nobody has written that yet. */
async function lostWakes(tx: Tx): Promise<Wake[]> {
  const holders = await loadHolders(tx);
  return (await openWakes(tx)).flatMap((stored) => {
    const wake = asOf(stored, holders, tx.now);
    return wake.state !== stored.state || isUndecided(wake) !== isUndecided(stored) ? wake : [];
  });
}

/** A wake of several issues names none, and one whose records were removed has only the name that it was given. */
function isAbout(tx: Tx, { name, issues }: NamedIssue): Expression<boolean> {
  const ids = [name, ...issues.map(({ id }) => id)].map((id) => labelColumn(id));
  const holding = tx.db
    .selectFrom("records")
    .innerJoin("deliveries", "deliveries.seq", "records.seq")
    .select("deliveries.wake")
    .where("records.issue_id", "in", ids);
  const labels = [name, ...issues.map(({ identifier }) => identifier)].map((label) => labelColumn(label));
  return sql<boolean>`(upper(wakes.issue) in (${sql.join(labels)}) or wakes.id in ${holding})`;
}

/** Newest first. With `after`, the page is of those that directly follow it. */
export async function listWakes(tx: Tx, wanted: WakeQuery): Promise<WakeEntry[]> {
  const {
    consumer,
    undecided,
    state = undecided ? "uncertain" : undefined,
    issue,
    before,
    after,
    limit,
  } = wanted;
  if (undecided && state !== "uncertain") return [];
  const { db } = tx;
  if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
  let query = db
    .selectFrom("wakes")
    .select(["id", "n"])
    .where((eb) => eb.and({ consumer }))
    .orderBy("n", after === undefined ? "desc" : "asc")
    .limit(limit);
  if (before !== undefined) query = query.where("n", "<", before);
  if (after !== undefined) query = query.where("n", ">", after);
  if (issue !== undefined) query = query.where(isAbout(tx, issue));

  const lost = state === undefined ? [] : await lostWakes(tx);
  const idsOf = (wakes: Wake[]): string[] => wakes.map(({ id }) => id);
  // The index of states begins with the consumer.
  if (state) query = query.where("consumer", "in", db.selectFrom("consumers").select("name"));
  let stored = query.where("state", "in", state ? [state] : WAKE_STATES);
  if (lost.length > 0) stored = stored.where("id", "not in", idsOf(lost));
  if (undecided) stored = stored.whereRef("attempt", ">=", "max_attempts");
  const rows = await stored.execute();
  const unwritten = state === "uncertain" ? idsOf(undecided ? lost.filter(isUndecided) : lost) : [];
  if (unwritten.length > 0) rows.push(...(await query.where("id", "in", unwritten).execute()));

  rows.sort((a, b) => b.n - a.n);
  const page = after === undefined ? rows.slice(0, limit) : rows.slice(-limit);
  return withIssues(
    tx,
    await entriesOf(
      tx,
      page.map(({ id }) => id),
    ),
  );
}

/** How many wakes each consumer has in each state, as they stand now. */
export async function wakesByState(tx: Tx): Promise<{ consumer: string; state: WakeState; count: number }[]> {
  const lost = (await lostWakes(tx)).map(({ id }) => id);
  const state =
    lost.length > 0
      ? sql<WakeState>`case when id in (${sql.join(lost)}) then 'uncertain' else state end`
      : sql<WakeState>`state`;
  const current = tx.db.selectFrom("wakes").select(["consumer", state.as("state")]);
  return tx.db
    .selectFrom(current.as("wake"))
    .select(["consumer", "state", sql<number>`count(*)`.as("count")])
    .groupBy(["consumer", "state"])
    .execute();
}
