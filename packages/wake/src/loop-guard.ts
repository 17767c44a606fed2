import { type InboxRecord, isoTime, notice } from "@linear-inbox/core";
import {
  append,
  GUARD_MS,
  heldIssues,
  holdIssue,
  pendingDeliveries,
  recordsAt,
  type Tx,
  unhold,
  wakesTaken,
} from "@linear-inbox/store";
import type { WakingPolicy } from "./policy.js";

async function tell(tx: Tx, { consumer, wake }: WakingPolicy, first: InboxRecord): Promise<void> {
  const issue = first.scope?.issue?.identifier;
  const summary = `[${issue}] Records are held: ${consumer} was woken ${wake.maxPerIssue} times in an hour for this issue`;
  const draft = notice({
    key: `loop:${consumer}:${first.seq}:${tx.now}`,
    summary,
    content: `${summary}. Two agents may be answering each other. Do not answer this notice. The records flow again as the hour's count allows, or after: linear-inbox wakes release ${issue}`,
    createdAt: isoTime(tx.now),
    scope: first.scope,
    data: { notice: "loop", consumer, issue },
  });
  await append(tx, {
    source: { name: first.source },
    drafts: [draft],
    origin: "loop guard",
    route: () => first.route,
  });
}

/** Holds the records of issues that have woken the consumer too often, and frees those that may flow again. */
export async function guardLoops(tx: Tx, policy: WakingPolicy): Promise<void> {
  const { consumer, wake } = policy;
  const hourAgo = tx.now - GUARD_MS;
  const isSpent = async (issue: string): Promise<boolean> =>
    wake.maxPerIssue > 0 && (await wakesTaken(tx, consumer, issue, hourAgo)) >= wake.maxPerIssue;
  for (const issue of await heldIssues(tx, consumer)) {
    if (!(await isSpent(issue))) await unhold(tx, consumer, issue);
  }
  // Only what is next in line is looked at. Holding some of it brings more into line.
  for (let held = wake.maxPerIssue > 0; held; ) {
    held = false;
    const next = await pendingDeliveries(tx, consumer, wake.maxRecords);
    for (const issue of new Set(next.flatMap(({ issueId }) => issueId ?? []))) {
      if (!(await isSpent(issue))) continue;
      held = true;
      const seq = await holdIssue(tx, consumer, issue, hourAgo);
      const [first] = await recordsAt(tx, seq === undefined ? [] : [seq]);
      if (first) await tell(tx, policy, first);
    }
  }
}
