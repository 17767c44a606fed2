import { randomBytes } from "node:crypto";
import { DEFAULT_SCHEDULE, messageOf, repeat, type Source } from "@linear-inbox/core";
import {
  deleteSchedulers,
  listSchedulers,
  SCHEDULER_BEAT_MS,
  saveSchedulers,
  type Tx,
} from "@linear-inbox/store";
import pLimit from "p-limit";
import type { Runner } from "./admit.js";

interface SchedulerHeartbeat {
  /** What the database calls this process. */
  readonly process: string;
  /** Call it when the sources have changed. */
  update(): Promise<void>;
  /** Call it once the last run has ended. */
  stop(): Promise<void>;
}

/**
 * Keeps in the database which sources this process polls on a schedule, for `status` in any process.
 * It writes once for all sources. A write that fails is made up for by the next.
 */
export function startSchedulerHeartbeat(
  { store, runtime }: Runner,
  sources: () => readonly Source[],
): SchedulerHeartbeat {
  const process = randomBytes(8).toString("hex");
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  /** The sources that the database has, and since when. */
  let saved = new Map<Source, number>();
  let unlock: (() => void) | undefined;
  const oneAtATime = pLimit(1);

  function rowOf([{ name, schedule = DEFAULT_SCHEDULE, quotaShare, listen }, since]: [Source, number]) {
    const plan = { schedule, timeZone, quotaShare, listens: listen !== undefined };
    return { source: name, process, plan, since };
  }

  /** Removes what the processes that polled these sources before have left. */
  async function takeOver(tx: Tx, names: ReadonlySet<string>): Promise<void> {
    const gone = (await listSchedulers(tx)).filter(({ source, goneBy }) => goneBy && names.has(source));
    await deleteSchedulers(tx, gone);
    for (const id of new Set(gone.map((scheduler) => scheduler.process)))
      if ((await tx.locks.check(id)) === "dead") tx.locks.remove(id);
  }

  async function save(rows: "changed" | "all"): Promise<void> {
    const wanted = sources();
    const isNew = (source: Source): boolean => !saved.has(source);
    const names = new Set(wanted.map(({ name }) => name));
    const removed = [...saved.keys()].filter(({ name }) => !names.has(name));
    const written = rows === "all" ? wanted : wanted.filter(isNew);
    if (written.length + removed.length === 0) return;
    saved = await store.write(async (tx) => {
      const entryOf = (source: Source): [Source, number] => [source, saved.get(source) ?? tx.now];
      // Sources that are added one by one leave this to the next heartbeat, since it reads every row.
      if (rows === "all") await takeOver(tx, names);
      unlock ??= await tx.locks.take(process);
      await deleteSchedulers(
        tx,
        removed.map(({ name }) => ({ source: name, process })),
      );
      await saveSchedulers(tx, written.map(entryOf).map(rowOf));
      return new Map(wanted.map(entryOf));
    });
  }

  async function saveStopped(): Promise<void> {
    if (saved.size > 0)
      await store.write((tx) => saveSchedulers(tx, [...saved].map(rowOf), { stopped: true }));
    // After a failure the file stays, unlocked, which says the same.
    store.locks.remove(process);
  }

  function inTurn(write: () => Promise<void>): Promise<void> {
    return oneAtATime(write).catch((error: unknown) => runtime.logger.debug(messageOf(error)));
  }

  const beat = (): Promise<void> => inTurn(() => save("all"));
  void beat();
  const stopBeating = repeat(runtime.clock, SCHEDULER_BEAT_MS, beat);
  let stopped = false;
  return {
    process,
    update: () => inTurn(async () => (stopped ? undefined : save("changed"))),
    async stop() {
      stopped = true;
      await Promise.all([stopBeating(), inTurn(saveStopped)]);
      unlock?.();
    },
  };
}
