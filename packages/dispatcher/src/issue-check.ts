import type { InboxRecord, IssueCheck } from "@linear-inbox/core";
import type { NotCalled, Offer } from "@linear-inbox/queue";

// What follows from the issue as it stands just before a wake.

export function reasonNotToCall(
  { wake, records, mayWait }: Offer,
  { changes = [], blockers = [] }: Partial<IssueCheck>,
): NotCalled | undefined {
  const lapsed = records.flatMap(({ seq, key }) => {
    const { lapse, isOwnAct } = changes.find((change) => change.key === key) ?? {};
    return lapse && !(isOwnAct && wake.attempt > 1) ? { seq, reason: lapse } : [];
  });
  if (lapsed.length > 0) return { lapsed };
  return mayWait && blockers.length > 0 ? { blockers } : undefined;
}

export function withPresentTexts(
  records: readonly InboxRecord[],
  { changes = [] }: Partial<IssueCheck>,
): InboxRecord[] {
  return records.map((record) => {
    const edited = changes.find(({ key }) => key === record.key)?.edited;
    if (!edited) return record;
    const { uncondensed: _, ...stored } = record;
    return { ...stored, ...edited };
  });
}
