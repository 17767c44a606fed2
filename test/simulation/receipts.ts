import type { WakePayload } from "@linear-inbox/host";
import type { Process } from "./process.js";
import type { World } from "./world.js";

/** A shutdown tries this often to store its receipts. */
const TRIES_AT_SHUTDOWN = 5;

/** The wakes whose handlers finished in time. Their process must store that, however long the database is away. */
export class Receipts {
  readonly #world: () => World;
  /** By wake id. */
  readonly #given = new Map<string, { by: Process; attempt: number; inOutage: boolean }>();

  constructor(world: () => World) {
    this.#world = world;
  }

  give({ id, attempt }: WakePayload, by: Process): void {
    this.#given.set(id, { by, attempt, inOutage: by.isCutOff });
  }

  checkNotRepeated({ id, attempt }: WakePayload): void {
    const { journal, lanes } = this.#world();
    const given = this.#given.get(id);
    if (!given || given.by.dead || attempt < given.attempt) return;
    const detail = `${id} came again while ${given.by.name} had its receipt`;
    journal.check(lanes.claimOf(id, given.attempt)?.givenUp, "a receipt is stored", detail);
  }

  /** Once a process has closed its inbox. `failures` is how many of its transactions failed in the closing. */
  checkStored(process: Process, failures: number): void {
    const { journal, ledger, testimony } = this.#world();
    for (const [id, { by, attempt, inOutage }] of this.#given) {
      if (by !== process) continue;
      this.#given.delete(id);
      const state = ledger.stateOf(id);
      if (state === "consumed" && inOutage) journal.count("receipt stored after an outage", id);
      const holds = state === "consumed" || testimony.wakes.get(id)?.stopped || failures >= TRIES_AT_SHUTDOWN;
      journal.check(
        holds || this.#hasGrown(id, attempt) || (state === "stopped" && this.#hasLapsed(id)),
        "a receipt is stored",
        `${by.name} left ${id} ${state}`,
      );
    }
  }

  /** Whether the check before a later attempt can have withdrawn all its records. */
  #hasLapsed(id: string): boolean {
    const { testimony, standing } = this.#world();
    const taken = testimony.wakes.get(id);
    return taken?.records.every((record) => standing.excuses(taken.consumer, record)) ?? false;
  }

  /** Whether the attempt was given up, and resumed with newer records. Its receipt cannot speak for those. */
  #hasGrown(id: string, attempt: number): boolean {
    const { lanes } = this.#world();
    const own = lanes.claimOf(id, attempt);
    if (!own?.givenUp) return false;
    return lanes
      .claimsOf(own.consumer)
      .some((later) => later.id === id && later.attempt > attempt && later.seqs.length > own.seqs.length);
  }
}
