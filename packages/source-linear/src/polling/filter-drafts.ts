import {
  applyRules,
  type Draft,
  type Drop,
  type EventDraft,
  type FilterRules,
  filterDropOf,
} from "@linear-inbox/core";
import { isNamed } from "../filters.js";
import { type LinearData, markObsolete, mergeRecords, stopKindOfType } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { isTestIssue } from "../selftest/mark.js";

type LinearDraft = EventDraft<LinearData>;

/** An issue's link spells out its title, which a drop must not keep. It works without it. */
function withoutTitle(drop: Drop): Drop {
  const url = drop.url?.replace(/(\/issue\/[^/#?]+)\/[^#?]*/, "$1");
  return url === undefined ? drop : { ...drop, url };
}

function admitNamedGuest(draft: LinearDraft, rules: FilterRules): LinearDraft {
  if (!draft.fromGuest || !isNamed(rules, draft.actor)) return draft;
  const { fromGuest: _, ...admitted } = draft;
  return admitted;
}

/** Filters drafts, and makes one record of a mention and its comment. */
export function filterDrafts(
  drafts: readonly LinearDraft[],
  { rules, types, everyStatusChange, isSelftest }: Settings,
  viewer: string,
): { records: Draft<LinearData>[]; dropped: Drop[] } {
  const early: Drop[] = [];
  const byKey = new Map<string, LinearDraft>();
  for (const draft of drafts) {
    const kind = stopKindOfType(draft.data.type);
    // Fetched only as a possible stop. No one asked for it as a record, so it is no drop either.
    if (kind && !types.includes(draft.data.type)) continue;
    const earlier = byKey.get(draft.key);
    if (draft.actor.id === viewer) early.push(filterDropOf(draft, "own_action"));
    else if (!isSelftest && isTestIssue(draft.data.issue)) early.push(filterDropOf(draft, "self_test"));
    else if (kind === "closed" && draft.event !== "closed" && !everyStatusChange)
      early.push(filterDropOf(draft, "not_closed"));
    else {
      const record = earlier ? (mergeRecords(earlier, draft)?.record ?? earlier) : draft;
      byKey.set(record.key, record);
    }
  }
  const { records, dropped } = applyRules(
    rules,
    [...byKey.values()].map((draft) => markObsolete(admitNamedGuest(draft, rules), viewer)),
  );
  return { records, dropped: [...early, ...dropped].map(withoutTitle) };
}
