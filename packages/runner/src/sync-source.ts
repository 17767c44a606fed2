import {
  type Clock,
  type Fault,
  InboxError,
  linkAbort,
  messageOf,
  type Needs,
  type PollContext,
  type RunResult,
  repeat,
  SECOND,
  type Source,
  toFault,
  withDeadline,
} from "@linear-inbox/core";
import {
  beginRun,
  describeHealth,
  endRun,
  handledIds,
  RENEW_MS,
  type Run,
  renewRun,
  type SourceState,
  saveHealth,
  sourceCursor,
  sourceState,
  type Tx,
} from "@linear-inbox/store";
import type { Runner } from "./admit.js";
import { backoffMs, mustWait } from "./backoff.js";
import { Meter } from "./call-source.js";
import { DEFAULT_QUOTA_SHARE, spend } from "./pace.js";
import type { RunProgress } from "./progress.js";
import { storeBatches, type Tally } from "./store-batches.js";

export interface RunOptions {
  force?: boolean | undefined;
  sinceMs?: number | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
  /** Whether it counts against the quota share. */
  paced?: boolean | undefined;
}

interface Ending {
  outcome: "ok" | "baseline" | "busy" | "failed";
  error?: Fault;
  retryAfterMs?: number | undefined;
  meter: Meter;
}

export const STOPPED: Fault = {
  code: "interrupted",
  message: "the run was stopped; what it had stored is kept",
};

const CREDENTIAL_WAIT_MS = 10 * SECOND;

/** Undefined if the key cannot be had, or not in time. The poll then says why. */
async function credentialOf(source: Source, clock: Clock, signal?: AbortSignal): Promise<string | undefined> {
  if (!source.credentialId) return undefined;
  const deadline = { clock, signal, ms: CREDENTIAL_WAIT_MS, expired: () => new Error("no credential") };
  return withDeadline(deadline, () => source.credentialId?.()).catch(() => undefined);
}

async function poll(
  runner: Runner,
  source: Source,
  { run, tally, ...wanted }: Needs & Pick<PollContext, "cursor"> & { run: Run; tally: Tally },
  options: RunOptions,
): Promise<Ending> {
  const { store, runtime } = runner;
  const link = linkAbort(options.signal);
  // A lost renewal costs at most a rival's wasted requests.
  const stopRenewing = repeat(runtime.clock, RENEW_MS, () =>
    store.write((tx) => renewRun(tx, run)).catch((error) => runtime.logger.debug(messageOf(error))),
  );
  const meter = new Meter();
  const context = {
    ...runtime,
    ...wanted,
    sinceMs: options.sinceMs,
    handledIds: () => store.read((tx) => handledIds(tx, source.name)),
    signal: link.signal,
    onQuota: meter.onQuota,
  };
  try {
    const outcome = await storeBatches(runner, {
      source,
      run,
      context,
      tally,
      onProgress: options.onProgress,
    });
    return { outcome, meter };
  } catch (error) {
    if (link.signal.aborted) return { outcome: "failed", error: STOPPED, meter };
    const retryAfterMs = error instanceof InboxError ? error.retryAfterMs : undefined;
    return { outcome: "failed", error: toFault(error, "api"), retryAfterMs, meter };
  } finally {
    link.abort();
    link.release();
    await stopRenewing();
  }
}

async function updateHealth(
  runner: Runner,
  tx: Tx,
  source: Source,
  { outcome, error, retryAfterMs, meter: { quota, cost } }: Ending,
  run: { credential: string | undefined; random: number; paced: boolean; active: boolean },
): Promise<void> {
  // Losing to a rival, being stopped and a wrong argument say nothing of the source.
  if (outcome === "busy" || error?.code === "interrupted" || error?.code === "usage") return;
  const { credential, random, paced, active } = run;
  const state = await sourceState(tx, source.name);
  const failures = error ? state.failures + 1 : 0;
  const retryAt = error && tx.now + backoffMs({ failures, code: error.code, retryAfterMs }, random);
  const spending = paced ? spend(state, source.quotaShare ?? DEFAULT_QUOTA_SHARE, cost, tx.now) : undefined;
  await saveHealth(tx, source.name, { failures, error, retryAt, credential, quota, spending, active });
  if (!error) await runner.afterGoodPoll(tx, state, credential);
}

async function runOnce(runner: Runner, source: Source, options: RunOptions): Promise<RunResult> {
  const { store, runtime } = runner;
  const { name } = source;
  const tally: Tally = { fetched: 0, stored: 0, dropped: 0, notices: [] };
  const result = (outcome: RunResult["outcome"], state?: SourceState, error?: Fault): RunResult => {
    const {
      health = "healthy",
      retryAt = undefined,
      skipped = undefined,
    } = state ? describeHealth(state) : {};
    return {
      source: name,
      outcome,
      ...tally,
      health,
      ...(error && { error }),
      ...(retryAt && { retryAt }),
      ...(skipped && { skipped }),
    };
  };

  let before: SourceState | undefined;
  try {
    const credential = await credentialOf(source, runtime.clock, options.signal);
    const start = await store.write(async (tx) => {
      before = await sourceState(tx, name);
      if (!options.force && mustWait(before, credential)) return "backing-off";
      if (!options.force && before.running) return "busy";
      return {
        run: await beginRun(tx, name),
        cursor: await sourceCursor(tx, name),
        ...(await runner.sourceNeeds(tx, name)),
      };
    });
    if (start === "busy") return result(start, before);
    if (start === "backing-off") return result(start, before, before?.lastError);

    const ending = await poll(runner, source, { ...start, tally }, options);
    const random = runtime.random();
    const after = await store.write(async (tx) => {
      await endRun(tx, start.run, { ...ending, fetched: tally.fetched + tally.stored });
      await updateHealth(runner, tx, source, ending, {
        credential,
        random,
        paced: options.paced ?? false,
        active: tally.stored > 0,
      });
      return sourceState(tx, name);
    });
    return result(ending.outcome, after, ending.error);
  } catch (error) {
    return result("failed", before, toFault(error, "storage"));
  }
}

/** One run of one registered source. It never throws: a failure is a result. */
export function syncSource(runner: Runner, source: Source, options: RunOptions = {}): Promise<RunResult> {
  const run = (): Promise<RunResult> => runOnce(runner, source, options);
  return runner.limiter ? runner.limiter.run(run) : run();
}
