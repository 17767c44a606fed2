import { InboxError, MINUTE, type PollContext, type Source, withDeadline } from "@linear-inbox/core";
import {
  moveCursor,
  type Run,
  type RunCounts,
  runOrigin,
  saveCounts,
  saveHandled,
  saveSkipped,
} from "@linear-inbox/store";
import { admit, logDrops, type Runner, storeAdmitted } from "./admit.js";
import type { RunProgress } from "./progress.js";

/** A source that hangs would keep its lease, and look healthy for ever. */
const BATCH_MINUTES = 30;

/** What a run has committed so far. It stands even if the run then fails. */
export interface Tally extends RunCounts {
  notices: string[];
}

interface Poll {
  source: Source;
  run: Run;
  context: PollContext;
  tally: Tally;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

/** Stores a poll's batches, each with its cursor in one transaction. */
export async function storeBatches(runner: Runner, job: Poll): Promise<"ok" | "baseline" | "busy"> {
  const { source, run, context, tally } = job;
  const batches = source.poll(context)[Symbol.asyncIterator]();
  const origin = runOrigin(run.id, context.sinceMs !== undefined);
  let outcome: "ok" | "baseline" = "ok";
  let { cursor } = context;
  const expired = (): Error =>
    new InboxError("timeout", `source ${source.name} gave no batch in ${BATCH_MINUTES} minutes`);
  const deadline = { clock: context.clock, ms: BATCH_MINUTES * MINUTE, signal: context.signal, expired };
  try {
    for (;;) {
      const { done, value: batch } = await withDeadline(deadline, () => batches.next());
      if (done) return outcome;
      if (typeof batch?.cursor !== "string" || !Array.isArray(batch.records)) {
        throw new InboxError("api", `source ${source.name} gave a bad batch`, {
          fix: "Yield { records: [...], cursor: <a string> }.",
        });
      }
      const admitted = await admit(runner, source, batch, { signal: context.signal });
      const committed = await runner.store.write(async (tx): Promise<Tally | undefined> => {
        if (!(await moveCursor(tx, run, cursor, batch.cursor))) return undefined;
        const stored = await storeAdmitted(tx, runner, source, admitted, origin);
        await saveHandled(tx, source.name, batch);
        await saveSkipped(tx, source.name, batch);
        const events = admitted.records.filter(({ event }) => event !== "notice").length;
        const notices = stored.filter(({ event }) => event === "notice").map(({ summary }) => summary);
        const next = {
          fetched: tally.fetched + events + admitted.dropped.length,
          stored: tally.stored + stored.length,
          dropped: tally.dropped + admitted.dropped.length,
          notices: [...tally.notices, ...notices],
        };
        if (next.fetched + next.stored > 0) await saveCounts(tx, run, next);
        return next;
      });
      if (!committed) return "busy";
      Object.assign(tally, committed);
      cursor = batch.cursor;
      if (batch.baseline) outcome = "baseline";
      logDrops(runner, source, admitted);
      job.onProgress?.({
        source: source.name,
        fetched: tally.fetched,
        stored: tally.stored,
        total: batch.total,
      });
    }
  } finally {
    // Not awaited: a source that ignores its signal must not hold up a shutdown.
    batches.return?.().catch(() => {});
  }
}
