import {
  applyRules,
  type Batch,
  type Draft,
  type Drop,
  type IssueNow,
  type Needs,
  type Runtime,
  type Source,
  type Stop,
} from "@linear-inbox/core";
import { type Append, logDecisions, type SourceState, type Store, type Tx } from "@linear-inbox/store";
import { checkDraft, checkIssues, checkStops, withinLimit } from "./check-draft.js";
import { type CondenseLimits, condenseAll } from "./condense.js";
import type { RunLimiter } from "./run-limiter.js";

/** What every run needs. */
export interface Runner {
  store: Store;
  runtime: Runtime;
  /** Stores drafts, with all that must happen in the same transaction. Returns those that are new. */
  append(tx: Tx, drafts: Omit<Append, "route">, found: Pick<Batch, "stops" | "issues">): Promise<Draft[]>;
  sourceNeeds(tx: Tx, source: string): Promise<Needs>;
  /** Called in the transaction that ends a run which worked. `before` is how the source stood until then. */
  afterGoodPoll(tx: Tx, before: SourceState, credential: string | undefined): Promise<void>;
  limiter?: RunLimiter;
}

interface Admitted {
  records: Draft[];
  dropped: Drop[];
  stops: Stop[];
  issues: IssueNow[];
}

/** The guardrail: whatever the source and the way in, records are checked, filtered and condensed here. */
export async function admit(
  runner: Runner,
  source: Source,
  given: {
    records: readonly Draft[];
    dropped?: readonly Drop[] | undefined;
    stops?: readonly Stop[] | undefined;
    issues?: readonly IssueNow[] | undefined;
  },
  limits: CondenseLimits,
): Promise<Admitted> {
  const checked = given.records.map((draft) => checkDraft(source.name, draft));
  const { records, dropped } = source.rules
    ? applyRules(source.rules, checked)
    : { records: checked, dropped: [] };
  return {
    records: await condenseAll(runner, source, records.map(withinLimit), limits),
    dropped: [...(given.dropped ?? []), ...dropped],
    issues: checkIssues(source.name, given.issues),
    stops: checkStops(source.name, given.stops),
  };
}

/** Stores the records and logs the drops. Returns the records that are new. */
export async function storeAdmitted(
  tx: Tx,
  { append }: Runner,
  source: Source,
  { records, dropped, stops, issues }: Admitted,
  origin: string,
): Promise<Draft[]> {
  // Field by field, so that nothing else that a source has put into a drop is logged.
  const decisions = dropped.map(
    ({ key, rule, detail, createdAt, event, issue, actor, url, furtherRules }) => ({
      key,
      rule,
      detail,
      createdAt,
      event,
      issue,
      actor,
      url,
      furtherRules,
      origin,
      action: "dropped" as const,
    }),
  );
  await logDecisions(tx, source.name, decisions);
  return append(tx, { source, drafts: records, origin }, { stops, issues });
}

export function logDrops({ runtime }: Runner, source: Source, { dropped }: Admitted): void {
  for (const { key, rule, detail } of dropped) {
    runtime.logger.info(`${source.name}: dropped ${key} by ${rule}${detail ? `: ${detail}` : ""}`);
  }
}
