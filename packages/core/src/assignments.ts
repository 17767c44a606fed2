import { pasteable } from "./advice.js";
import { DAY } from "./duration.js";
import { importReaching } from "./importing.js";
import type { EventDraft } from "./record.js";
import type { RunResult } from "./reports.js";
import type { Drop } from "./rules.js";

/** An open issue that is the viewer's now. */
export interface Assignment<Data = unknown> {
  /** An `assigned` record with `scope.issue`. Date it now, so that no earlier stop withdraws it. */
  record: EventDraft<Data>;
  /** An ISO time. An `assigned` record of the issue from then on tells of this assignment. */
  since: string;
  /** The keys under which a poll gives the same assignment. */
  otherKeys?: readonly string[];
  /** Such keys that are only known to sort between these two. */
  otherKeysBetween?: readonly [string, string];
}

export interface AssignmentPage<Data = unknown> {
  assignments: readonly Assignment<Data>[];
  /** What the source left out on purpose. */
  dropped?: readonly Drop[];
}

export function adoptionAdvice(
  source: string,
  { count, capped }: { count: number; capped: boolean },
): { message: string; fix: string } {
  const issues = count === 1 && !capped ? "1 open issue is" : `${count}${capped ? "+" : ""} open issues are`;
  return {
    message: `${issues} assigned to this account with no record here`,
    fix: `To start work on each, run ${pasteable(`linear-inbox sync ${source} --assigned`)}.`,
  };
}

/** An agent would answer all the old chat that an import brings, so its owner is not pointed to one. */
export function baselineAdvice({ source, adoptable }: RunResult): string | undefined {
  if (!adoptable)
    return `To import what came before, run ${pasteable(importReaching(source, 3 * DAY).command)}.`;
  const { message, fix } = adoptionAdvice(source, adoptable);
  return adoptable.count > 0 ? `${message}. ${fix}` : undefined;
}
