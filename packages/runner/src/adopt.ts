import {
  type AssignmentPage,
  applyRules,
  dropOf,
  InboxError,
  MINUTE,
  type RunResult,
  type Source,
  type SourceContext,
  toFault,
  withDeadline,
} from "@linear-inbox/core";
import { ADOPTION_ORIGIN, retire, unrecordedAssignments } from "@linear-inbox/store";
import { admit, logDrops, type Runner, storeAdmitted } from "./admit.js";
import { callSource } from "./call-source.js";
import { type RunOptions, STOPPED } from "./sync-source.js";

const PAGE_MINUTES = 5;
/** A count is only advice, so it stops after about this many issues. */
const MAX_COUNTED = 250;

async function* pagesOf(
  runner: Runner,
  source: Source,
  context: SourceContext,
): AsyncGenerator<AssignmentPage> {
  const { labels } = await runner.store.read((tx) => runner.sourceNeeds(tx, source.name));
  const pages = source.assigned?.({ ...context, labels })[Symbol.asyncIterator]();
  if (!pages) return;
  const expired = (): Error =>
    new InboxError("timeout", `source ${source.name} gave no assigned issues in ${PAGE_MINUTES} minutes`);
  const deadline = { clock: context.clock, ms: PAGE_MINUTES * MINUTE, signal: context.signal, expired };
  try {
    for (;;) {
      const { done, value } = await withDeadline(deadline, () => pages.next());
      if (done) return;
      yield value;
    }
  } finally {
    pages.return?.().catch(() => {});
  }
}

async function storePage(
  runner: Runner,
  source: Source,
  page: AssignmentPage,
  signal: AbortSignal,
): Promise<{ stored: number; dropped: number }> {
  const { store } = runner;
  const { open, stopped } = await store.read((tx) =>
    unrecordedAssignments(tx, source.name, page.assignments),
  );
  const dropped = [...(page.dropped ?? []), ...stopped.map(({ record }) => dropOf(record, "said_stop"))];
  const admitted = await admit(
    runner,
    source,
    { records: open.map(({ record }) => record), dropped },
    { signal },
  );
  const stored = await store.write(async (tx) => {
    // A poll or another adoption may have stored some since the read.
    const still = await unrecordedAssignments(tx, source.name, open);
    const byKey = new Map(still.open.map((assignment) => [assignment.record.key, assignment]));
    const records = admitted.records.filter(({ key, event }) => event === "notice" || byKey.has(key));
    for (const key of records.flatMap((record) => byKey.get(record.key)?.otherKeys ?? []))
      await retire(tx, source.name, key, "twin");
    return storeAdmitted(tx, runner, source, { ...admitted, records }, ADOPTION_ORIGIN);
  });
  logDrops(runner, source, admitted);
  return { stored: stored.length, dropped: admitted.dropped.length };
}

/**
 * Stores a record for each assigned issue that has none, and adds that to the result of the poll before it.
 * Adopting moves no cursor, so it needs no lease. A failure is a result.
 */
export async function adopt(
  runner: Runner,
  source: Source,
  polled: RunResult,
  { signal, onProgress }: Pick<RunOptions, "onProgress"> & { signal: AbortSignal },
): Promise<RunResult> {
  if (polled.outcome === "failed" || polled.outcome === "backing-off") return polled;
  const run = { ...polled, adopted: 0 };
  try {
    await callSource(runner, source, signal, async (context) => {
      for await (const page of pagesOf(runner, source, context)) {
        const { stored, dropped } = await storePage(runner, source, page, signal);
        run.fetched += page.assignments.length + (page.dropped?.length ?? 0);
        run.adopted += stored;
        run.stored += stored;
        run.dropped += dropped;
        onProgress?.({ source: source.name, fetched: run.fetched, stored: run.stored, total: undefined });
      }
    });
    return { ...run, outcome: "ok" };
  } catch (error) {
    return { ...run, outcome: "failed", error: signal.aborted ? STOPPED : toFault(error, "api") };
  }
}

/** How many records `adopt` would store. With `capped`, there may be more. */
export function countAdoptable(
  runner: Runner,
  source: Source,
  signal: AbortSignal,
): Promise<NonNullable<RunResult["adoptable"]>> {
  return callSource(runner, source, signal, async (context) => {
    let [seen, count] = [0, 0];
    for await (const { assignments, dropped = [] } of pagesOf(runner, source, context)) {
      if (seen >= MAX_COUNTED) return { count, capped: true };
      seen += assignments.length + dropped.length;
      const { open } = await runner.store.read((tx) => unrecordedAssignments(tx, source.name, assignments));
      const records = open.map(({ record }) => record);
      count += (source.rules ? applyRules(source.rules, records).records : records).length;
    }
    return { count, capped: false };
  });
}
