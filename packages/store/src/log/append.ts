import {
  type Draft,
  dropOf,
  type EventDraft,
  type InboxRecord,
  type Merge,
  type Source,
} from "@linear-inbox/core";
import { textColumn } from "../columns.js";
import type { Tx } from "../store.js";
import type { RecordRow } from "../tables.js";
import { type Decision, logDecisions } from "./decisions.js";
import { insert, knownKeys, type Placed } from "./insert.js";
import { retire, retirementOf } from "./retired.js";
import { draftColumns, recordOf } from "./row.js";
import { joinTwin } from "./twins.js";

export interface Append {
  source: Pick<Source, "name" | "merge" | "twins">;
  drafts: readonly Draft[];
  /** What brought them, such as `run 12`. */
  origin: string;
  route?: ((draft: Draft) => string | undefined) | undefined;
}

interface Appended {
  /** Those that got a new `seq`. */
  records: InboxRecord[];
  /** Stored records that another event has joined, in their old place. */
  amended: number[];
}

function storedRow(tx: Tx, source: string, key: string): Promise<RecordRow | undefined> {
  return tx.db
    .selectFrom("records")
    .selectAll()
    .where("source", "=", source)
    .where("key", "=", textColumn(key))
    .executeTakeFirst();
}

function mergeWith(source: Append["source"], held: RecordRow, draft: EventDraft): Merge | undefined {
  return held.event === "notice" ? undefined : source.merge?.(JSON.parse(held.body), draft);
}

/** Whether appending the draft would give it a `seq`. */
export async function isNews(tx: Tx, source: Append["source"], draft: EventDraft): Promise<boolean> {
  if ((await knownKeys(tx, source.name, [draft.key])).size === 0) return true;
  const held = await storedRow(tx, source.name, draft.key);
  return held !== undefined && (mergeWith(source, held, draft)?.action ?? "amend") !== "amend";
}

/** Takes a record out of the log, to stand at its end. */
async function supersede(tx: Tx, old: RecordRow): Promise<void> {
  const { source, key, stored_at, origin } = old;
  await tx.db.deleteFrom("records").where("seq", "=", old.seq).execute();
  await tx.db.insertInto("superseded").values({ seq: old.seq, source, key, stored_at, origin }).execute();
}

/** Stores each key once. The source must be registered. */
export async function append(tx: Tx, { source, drafts, origin, route }: Append): Promise<Appended> {
  const keys = drafts.map(({ key }) => key);
  const known = await knownKeys(tx, source.name, keys);
  const fresh = new Map<string, Placed>();
  const decisions: Decision[] = [];
  const amended: number[] = [];

  const add = (draft: Draft, old?: RecordRow): void => {
    const place = {
      seq: ++tx.lastSeq,
      source: source.name,
      stored_at: tx.now,
      origin,
      route: old ? old.route : (route?.(draft) ?? null),
      routed_from: old?.routed_from ?? null,
      supersedes: old?.seq ?? null,
    };
    fresh.set(draft.key, { draft, place });
  };

  for (const draft of drafts) {
    const unsaved = fresh.get(draft.key);
    if (!unsaved && !known.has(draft.key)) {
      const twin = await joinTwin(tx, source, draft, origin);
      if (twin === undefined) add(draft);
      else {
        known.add(draft.key);
        await retire(tx, source.name, draft.key, "twin");
        amended.push(twin);
        decisions.push({ ...dropOf(draft, "twin", `record ${twin}`), action: "merged", origin });
      }
      continue;
    }
    if (draft.event === "notice") continue;
    const held = unsaved
      ? { ...unsaved.place, ...draftColumns(unsaved.draft) }
      : await storedRow(tx, source.name, draft.key);
    if (!held) {
      const rule = (await retirementOf(tx, source.name, draft.key)) ?? "stored_before";
      decisions.push({ ...dropOf(draft, rule), action: "dropped", origin });
      continue;
    }
    const merge = mergeWith(source, held, draft);
    if (!merge) continue;
    if (merge.action === "add") {
      const { key } = merge.record;
      if (!fresh.has(key) && (await knownKeys(tx, source.name, [key])).size === 0) add(merge.record);
      continue;
    }
    const merged = { ...merge.record, key: draft.key };
    decisions.push({ ...dropOf(draft, merge.action, draft.event), action: "merged", origin });
    if (unsaved) {
      fresh.set(draft.key, { draft: merged, place: unsaved.place });
      continue;
    }
    if (merge.action === "amend") {
      amended.push(held.seq);
      await tx.db.updateTable("records").set(draftColumns(merged)).where("seq", "=", held.seq).execute();
    } else {
      add(merged, held);
      await supersede(tx, held);
    }
  }

  const added = [...fresh.values()];
  await insert(tx, added);
  await logDecisions(tx, source.name, decisions);
  return { records: added.map(({ place, draft }) => recordOf(place, draft)), amended };
}
