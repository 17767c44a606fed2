import { KEPT_KINDS, messageOf, Notifier, SECOND, type Source } from "@linear-inbox/core";
import {
  dueWrites,
  MAX_AT_ONCE,
  type Purpose,
  reserveWaitMs,
  sourceState,
  type Tx,
  type Write,
} from "@linear-inbox/queue";
import { Pacer } from "./pacer.js";
import { perform } from "./perform.js";
import type { Sender } from "./sender.js";

/** A change is announced, so this only covers a lost announcement. */
const LOOK_AGAIN_MS = 30 * SECOND;
const AFTER_FAULT_MS = 5 * SECOND;
/** An answer, a link or a move that has failed this often goes alone, in case another write is what fails its request. */
const ALONE_AFTER_TRIES = 2;

/** Writes that go to a source together. */
interface Round {
  source: Source;
  purpose: Purpose;
  writes: Write[];
}

interface Manner {
  /** Whether it tries what has failed, before its time. */
  isEager: boolean;
  /** Whether a few writes may wait for more. */
  gathers: boolean;
}

const versionOf = ({ id, revision }: Write): string => `${id} ${revision}`;

function roundOf({ writesAtOnce }: Source, due: Write[]): { together: Write[]; isFull: boolean } {
  const isSuspect = ({ kind, tries }: Write): boolean =>
    KEPT_KINDS.includes(kind) && tries >= ALONE_AFTER_TRIES;
  if (due.every(isSuspect)) return { together: due.slice(0, 1), isFull: true };
  const size = Math.min(Math.max(1, writesAtOnce || 1), MAX_AT_ONCE);
  const together = due.filter((write) => !isSuspect(write)).slice(0, size);
  return { together, isFull: together.length >= size };
}

async function quotaWaitMs(tx: Tx, source: string, purpose: Purpose): Promise<number> {
  const state = await sourceState(tx, source);
  const retryAt = state.lastError?.code === "rate-limited" ? state.retryAt : undefined;
  return Math.max((retryAt ?? 0) - tx.now, reserveWaitMs(state, purpose, tx.now));
}

/** One caller's sending. */
class Sending {
  readonly #sender: Sender;
  readonly #signal: AbortSignal;
  readonly #manner: Manner;
  readonly #pacers = new Map<string, Pacer>();

  constructor(sender: Sender, signal: AbortSignal, manner: Manner) {
    this.#sender = sender;
    this.#signal = signal;
    this.#manner = manner;
  }

  /** Sends until nothing may go, and returns how long until something may. */
  async sendAll(sources: readonly Source[]): Promise<number> {
    const { store, runtime } = this.#sender;
    const tried = new Set<string>();
    try {
      while (!this.#signal.aborted) {
        const { rounds, waitMs } = await store.read((tx) => this.#nextRounds(tx, sources, tried));
        if (rounds.length === 0) return waitMs;
        for (const write of rounds.flatMap(({ writes }) => writes)) tried.add(versionOf(write));
        const send = async (round: Round): Promise<void> =>
          this.#pacerOf(round.source).afterRound(
            round.purpose,
            await perform(this.#sender, round, this.#signal),
          );
        for (const result of await Promise.allSettled(rounds.map(send)))
          if (result.status === "rejected") throw result.reason;
      }
    } catch (error) {
      runtime.logger.warn(`the outbox was not sent: ${messageOf(error)}`);
    }
    return AFTER_FAULT_MS;
  }

  #pacerOf({ name }: Source): Pacer {
    const pacer = this.#pacers.get(name) ?? new Pacer(this.#sender.runtime.clock);
    this.#pacers.set(name, pacer);
    return pacer;
  }

  /** At most one for each source: its answers if any may go, and else its other writes. */
  async #nextRounds(
    tx: Tx,
    sources: readonly Source[],
    tried: ReadonlySet<string>,
  ): Promise<{ rounds: Round[]; waitMs: number }> {
    const rounds: Round[] = [];
    const waits: number[] = [];
    for (const purpose of ["answer", "other"] as const) {
      const free = sources.filter((source) => !rounds.some((round) => round.source === source));
      const names = free.map(({ name }) => name);
      const due = await dueWrites(tx, names, purpose, this.#manner.isEager);
      for (const source of free) {
        const { writes = [], waitMs = Infinity } = due.get(source.name) ?? {};
        const fresh = writes.filter((write) => !tried.has(versionOf(write)));
        waits.push(fresh.length < writes.length ? Math.min(waitMs, SECOND) : waitMs);
        if (fresh.length === 0) continue;
        const { together, isFull } = roundOf(source, fresh);
        const heldMs = Math.max(
          this.#pacerOf(source).waitMs(purpose, this.#manner.gathers && !isFull),
          await quotaWaitMs(tx, source.name, purpose),
        );
        if (heldMs > 0) waits.push(heldMs);
        else rounds.push({ source, purpose, writes: together });
      }
    }
    return { rounds, waitMs: Math.min(...waits) };
  }
}

/**
 * The one-shot form. It sends what the quota allows now, and leaves the rest. Unless told otherwise, it also tries what
 * failed a moment ago, once.
 */
export async function sendDue(
  sender: Sender,
  sources: readonly Source[],
  signal: AbortSignal,
  { retryFailed = true } = {},
): Promise<void> {
  await new Sending(sender, signal, { isEager: retryFailed, gathers: false }).sendAll(sources);
}

/** Sends writes as they are queued. After `finish` it completes what it has begun, and after `signal` not even that. */
export async function keepSending(
  sender: Sender,
  sources: () => readonly Source[],
  { signal, finish = signal }: { signal: AbortSignal; finish?: AbortSignal },
): Promise<void> {
  const sending = new Sending(sender, signal, { isEager: false, gathers: true });
  const notifier = new Notifier();
  const unwatch = sender.store.watch(notifier.notify);
  while (!finish.aborted && !signal.aborted) {
    const waitMs = await sending.sendAll(sources());
    await notifier.wait(sender.runtime.clock, Math.min(waitMs, LOOK_AGAIN_MS), finish);
  }
  unwatch();
}
