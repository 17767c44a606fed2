import {
  applyRules,
  type Draft,
  type Drop,
  dropOf,
  type EventDraft,
  type FilterRules,
} from "@linear-inbox/core";
import { type LinearData, mergeRecords } from "../mapping/index.js";

type LinearDraft = EventDraft<LinearData>;

/** Filters drafts, and makes one record of a mention and its comment. */
export function filterDrafts(
  drafts: readonly LinearDraft[],
  rules: FilterRules,
  viewer: string,
): { records: Draft<LinearData>[]; dropped: Drop[] } {
  const own: Drop[] = [];
  const byKey = new Map<string, LinearDraft>();
  for (const draft of drafts) {
    const earlier = byKey.get(draft.key);
    if (draft.actor.id === viewer) own.push(dropOf(draft, "own_action"));
    else byKey.set(draft.key, earlier ? (mergeRecords(earlier, draft)?.record ?? earlier) : draft);
  }
  const { records, dropped } = applyRules(rules, [...byKey.values()]);
  return { records, dropped: [...own, ...dropped] };
}
