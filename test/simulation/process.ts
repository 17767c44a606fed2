import {
  type Clock,
  HOUR,
  InboxError,
  MINUTE,
  messageOf,
  type Runtime,
  SECOND,
  sleep,
} from "@linear-inbox/core";
import type { Store, Tx } from "@linear-inbox/store";
import { CompiledQuery } from "kysely";
import { locksOf } from "./locks.js";
import type { Machine } from "./machine.js";
import type { Plan } from "./plan.js";
import type { Owner } from "./scheduler.js";
import type { World } from "./world.js";

type Mishap = "crash before" | "crash after" | "freeze" | "storage fault" | "lost answer";
type Watcher = Parameters<Store["watch"]>[0];

/** By then rivals have given up on a process that was killed, even on another machine. */
const RECOVERY_MS = MINUTE;

const CHANGES = CompiledQuery.raw("select total_changes() as changes");

async function changesSoFar({ db }: Tx): Promise<number | undefined> {
  return (await db.executeQuery<{ changes: number }>(CHANGES)).rows[0]?.changes;
}

/**
 * What a process has of the world. Its timers, transactions and requests each wait their turn in the
 * scheduler, so rivals interleave at those points, and once it is dead nothing of it runs again.
 */
export class Process implements Owner {
  readonly name: string;
  readonly clock: Clock;
  readonly runtime: Runtime;
  readonly store: Store;
  dead = false;
  frozenUntil = 0;
  /** The plan as it last loaded it. */
  plan: Plan;
  /** Transactions that it has seen fail. */
  failures = 0;
  /** Receiver calls that have not returned. */
  working = 0;
  isClosing = false;
  /** Set on a daemon. */
  reload: (() => void) | undefined;
  readonly #world: World;
  readonly #watchers = new Set<Watcher>();
  readonly #riskPerCommit: number;
  #lastTurnAt = 0;
  #failedAt = -1;

  constructor(
    world: World,
    readonly job: string,
    readonly steady: boolean,
    readonly machine: Machine,
  ) {
    const { dice, scheduler, journal, clock } = world;
    this.#world = world;
    this.plan = structuredClone(world.plan);
    if (this.machine.asleepUntil > scheduler.elapsed) this.frozenUntil = this.machine.asleepUntil;
    this.name = `${job}#${world.processes.push(this)}`;
    this.#riskPerCommit = steady ? 0 : dice.pick([0, 0, 0.1, 0.3]);
    this.clock = { now: clock.now, setTimer: (callback, ms) => scheduler.after(ms, callback, this) };
    const log = (text: string): void => {
      journal.say(`${this.name} logs: ${text}`);
      world.workspace.noteWarning(text);
    };
    this.runtime = {
      clock: this.clock,
      random: dice.fraction,
      fetch: (input, init) => this.#request(input, init),
      logger: { debug() {}, info: log, warn: log, error: log },
    };
    this.store = {
      ...world.store,
      locks: locksOf(this, world.lockFiles),
      read: (work) => this.#inTurn(() => world.store.read((tx) => work(this.#own(tx)))),
      write: (work, options) => this.#inTurn(() => this.#commit(work, options)),
      watch: (listener) => {
        this.#watchers.add(listener);
        return () => void this.#watchers.delete(listener);
      },
      letOthersWrite: () => sleep(this.clock, 30),
      close: async () => {},
    };
  }

  /** The end of its latest crash, freeze, sleep or failed transaction, or -1. */
  get troubledUntil(): number {
    return Math.max(this.#failedAt, this.frozenUntil || -1);
  }

  get isCutOff(): boolean {
    return this.machine.cutOffUntil > this.#world.scheduler.elapsed;
  }

  crash(): void {
    this.dead = true;
    this.#failedAt = this.#world.scheduler.elapsed + RECOVERY_MS;
    this.#world.journal.say(`${this.name} is killed`);
    if (this.working > 0) this.#world.journal.count("crash in a receiver");
  }

  /** Always for longer than a lease. */
  freeze(): void {
    const { dice, scheduler, journal } = this.#world;
    const ms = dice.pick([20 * SECOND, 45 * SECOND, 5 * MINUTE, 20 * MINUTE, 30 * HOUR]);
    this.frozenUntil = Math.max(this.frozenUntil, scheduler.elapsed + ms);
    journal.count("frozen", `${this.name} for ${ms / SECOND}s`);
  }

  #own(tx: Tx): Tx {
    return Object.assign(tx, { locks: this.store.locks });
  }

  /** A process's transactions keep their order, as on its one connection. */
  #inTurn<T>(transaction: () => Promise<T>): Promise<T> {
    const { dice, scheduler } = this.#world;
    const pause = dice.chance(0.05) ? dice.between(0, 400) : dice.between(0, 8);
    const { awakeMs } = this.machine;
    this.#lastTurnAt = Math.max(this.#lastTurnAt, awakeMs + pause);
    return new Promise((resolve) => {
      const run = async (): Promise<void> => {
        const result = this.isCutOff
          ? Promise.reject(new InboxError("storage", "the database is away"))
          : transaction();
        await result.catch(() => {
          this.failures++;
          this.#failedAt = Math.max(this.#failedAt, scheduler.elapsed);
        });
        if (this.dead) return;
        if (this.frozenUntil > scheduler.elapsed) scheduler.after(0, () => resolve(result), this);
        else resolve(result);
      };
      scheduler.after(this.#lastTurnAt - awakeMs, run, this);
    });
  }

  #drawMishap(): Mishap | undefined {
    const { dice, calm } = this.#world;
    if (calm || !dice.chance(this.#riskPerCommit)) return undefined;
    return dice.weighted({
      "crash before": 2,
      "crash after": 2,
      freeze: 3,
      "storage fault": 1,
      "lost answer": 2,
    });
  }

  async #commit<T>(work: (tx: Tx) => Promise<T>, options?: Parameters<Store["write"]>[1]): Promise<T> {
    const { store, journal, ledger } = this.#world;
    const { result, wrote, count, mishap } = await store.write(async (tx) => {
      const [changes, seq] = [await changesSoFar(tx), tx.lastSeq];
      const result = await work(this.#own(tx));
      const wrote = (await changesSoFar(tx)) !== changes;
      const mishap = wrote ? this.#drawMishap() : undefined;
      if (mishap?.startsWith("crash") && tx.lastSeq > seq) journal.count("crash while storing");
      if (mishap === "crash before") {
        journal.count("crash before a commit", this.name);
        this.crash();
      } else if (mishap === "storage fault") journal.count(mishap, this.name);
      else return { result, wrote, count: tx.changed ? tx.changes + 1 : undefined, mishap };
      throw new InboxError("storage", "the disk is full");
    }, options);
    if (wrote) ledger.observe(this);
    if (mishap === "freeze") this.freeze();
    if (mishap === "crash after") {
      journal.count("crash after a commit", this.name);
      this.crash();
    }
    if (count !== undefined) this.#announce(count);
    if (mishap !== "lost answer") return result;
    journal.count(mishap, this.name);
    throw new InboxError("storage", "the connection broke during the commit");
  }

  #announce(count: number): void {
    const { processes, dice, calm } = this.#world;
    for (const other of processes) {
      if (other.dead || other.#watchers.size === 0) continue;
      if (other !== this && !calm && dice.chance(0.03)) continue;
      const ring = (): void => {
        for (const watcher of other.#watchers) watcher(count);
      };
      other.clock.setTimer(ring, other === this ? 0 : dice.between(0, 50));
    }
  }

  /** A request that has left still arrives if its sender dies or gives up. */
  #request(input: Parameters<typeof fetch>[0], init: RequestInit | undefined): Promise<Response> {
    const { dice, scheduler, workspace, journal } = this.#world;
    const latency = (): number => (dice.chance(0.1) ? dice.between(200, 6000) : dice.between(5, 150));
    return new Promise((resolve) => {
      scheduler.after(latency(), () => {
        const answer = workspace.serve(input, { ...init, signal: null });
        void answer
          .catch((error) => journal.say(`${this.name}: ${messageOf(error)}`))
          .then(() => this.clock.setTimer(() => resolve(answer), latency()));
      });
    });
  }
}
