import { applyRules, type Draft, type Drop, dropOf, type EventDraft } from "@linear-inbox/core";
import { type LinearData, markObsolete, mergeRecords, stopKindOfType } from "../mapping/index.js";
import type { Settings } from "../options.js";

type LinearDraft = EventDraft<LinearData>;

/** Filters drafts, and makes one record of a mention and its comment. */
export function filterDrafts(
  drafts: readonly LinearDraft[],
  { rules, types, everyStatusChange }: Settings,
  viewer: string,
): { records: Draft<LinearData>[]; dropped: Drop[] } {
  const early: Drop[] = [];
  const byKey = new Map<string, LinearDraft>();
  for (const draft of drafts) {
    const kind = stopKindOfType(draft.data.type);
    // Fetched only as a possible stop. No one asked for it as a record, so it is no drop either.
    if (kind && !types.includes(draft.data.type)) continue;
    const earlier = byKey.get(draft.key);
    if (draft.actor.id === viewer) early.push(dropOf(draft, "own_action"));
    else if (kind === "closed" && draft.event !== "closed" && !everyStatusChange)
      early.push(dropOf(draft, "not_closed"));
    else {
      const record = earlier ? (mergeRecords(earlier, draft)?.record ?? earlier) : draft;
      byKey.set(record.key, record);
    }
  }
  const { records, dropped } = applyRules(
    rules,
    [...byKey.values()].map((draft) => markObsolete(draft, viewer)),
  );
  return { records, dropped: [...early, ...dropped] };
}
