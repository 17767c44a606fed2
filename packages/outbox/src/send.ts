import { messageOf, Notifier, SECOND, type Source, toFault, WRITE_NAMES } from "@linear-inbox/core";
import { findRecord } from "@linear-inbox/store";
import { perform, type Sender } from "./perform.js";
import { dueWrites, noteFailed, noteSent, takeWrite, type Write } from "./queue.js";

/** More in a row than this, and it is the source that fails, not a write. */
const MAX_FAILURES = 3;
/** A change is announced, so this only covers a lost announcement. */
const LOOK_AGAIN_MS = 30 * SECOND;
const AFTER_FAULT_MS = 5 * SECOND;
/** Writes go this many at a time, so that feedback which comes meanwhile need not wait for a backlog of read marks. */
const ROUND = 10;

/** One caller's sending. It remembers what has failed, so that a source which is down is not asked for every write. */
class Sending {
  readonly #sender: Sender;
  readonly #signal: AbortSignal;
  /** By source: since when it is left alone, and for how long. */
  readonly #pauses = new Map<string, { at: number; ms: number }>();

  constructor(sender: Sender, signal: AbortSignal) {
    this.#sender = sender;
    this.#signal = signal;
  }

  /** Sends until nothing is due, and returns how long until something is. */
  async sendAll(sources: readonly Source[], isEager: boolean): Promise<number> {
    const { store, runtime } = this.#sender;
    const tried = new Set<string>();
    const isNew = ({ id, revision }: Write): boolean => !tried.has(`${id} ${revision}`);
    try {
      while (!this.#signal.aborted) {
        const pauses = sources.map(({ name }) => this.#pauseLeft(name));
        const open = sources.filter((_, at) => (pauses[at] ?? 0) <= 0);
        const { writes, waitMs } = await store.read((tx) =>
          dueWrites(
            tx,
            open.map(({ name }) => name),
            isEager,
          ),
        );
        const fresh = writes.filter(isNew);
        if (fresh.length === 0)
          return Math.min(waitMs, ...pauses.filter((ms) => ms > 0), writes.length > 0 ? SECOND : Infinity);

        const turn = (source: Source): Write[] =>
          fresh.filter((write) => write.source === source.name).slice(0, ROUND);
        for (const { id, revision } of open.flatMap(turn)) tried.add(`${id} ${revision}`);
        await Promise.all(open.map((source) => this.#sendTo(source, turn(source))));
      }
    } catch (error) {
      runtime.logger.warn(`the outbox was not sent: ${messageOf(error)}`);
    }
    return AFTER_FAULT_MS;
  }

  #pauseLeft(source: string): number {
    const { at = 0, ms = 0 } = this.#pauses.get(source) ?? {};
    const passed = this.#sender.runtime.clock.now() - at;
    return passed < 0 ? 0 : ms - passed;
  }

  async #sendTo(source: Source, writes: readonly Write[]): Promise<void> {
    const { store, runtime } = this.#sender;
    let failures = 0;
    for (const write of writes) {
      const { rows, record } = await store.write(async (tx) => ({
        rows: await takeWrite(tx, write),
        record: await findRecord(tx, write.seq),
      }));
      if (rows.length === 0) continue;
      const failure = await perform(this.#sender, source, { ...write, record }, this.#signal).then(
        () => undefined,
        (error: unknown) => ({ error }),
      );
      if (!failure) {
        await store.write((tx) => noteSent(tx, rows));
        continue;
      }
      if (this.#signal.aborted) return;
      const waitMs = await store.write((tx) => noteFailed(tx, write, failure.error));
      const { code, message, fix = "" } = toFault(failure.error, "api");
      const what = `${source.name}: the ${WRITE_NAMES[write.kind]} for record ${write.seq}`;
      runtime.logger.warn(
        `${what} ${waitMs === undefined ? "was refused" : "is not sent yet"}: ${message}. ${fix}`.trim(),
      );
      if (waitMs === undefined || (++failures < MAX_FAILURES && code === "api")) continue;
      const ms = code === "rate-limited" ? waitMs : Math.min(waitMs, LOOK_AGAIN_MS);
      this.#pauses.set(source.name, { at: runtime.clock.now(), ms });
      return;
    }
  }
}

/** The one-shot form. Unless told otherwise, it also tries what failed a moment ago, once. */
export async function sendDue(
  sender: Sender,
  sources: readonly Source[],
  signal: AbortSignal,
  { retryFailed = true } = {},
): Promise<void> {
  await new Sending(sender, signal).sendAll(sources, retryFailed);
}

/** Sends writes as they are queued. After `finish` it completes what it has begun, and after `signal` not even that. */
export async function keepSending(
  sender: Sender,
  sources: () => readonly Source[],
  { signal, finish = signal }: { signal: AbortSignal; finish?: AbortSignal },
): Promise<void> {
  const sending = new Sending(sender, signal);
  const notifier = new Notifier();
  const unwatch = sender.store.watch(notifier.notify);
  while (!finish.aborted && !signal.aborted) {
    const waitMs = await sending.sendAll(sources(), false);
    await notifier.wait(sender.runtime.clock, Math.min(waitMs, LOOK_AGAIN_MS), finish);
  }
  unwatch();
}
