import { SECOND } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import type { Claim } from "./lanes.js";
import type { Entry } from "./ledger.js";
import { type ConsumerPlan, laneOf } from "./plan.js";
import type { World } from "./world.js";

/** Longer than the coalescing window, and than a receipt takes to be stored. */
const SETTLING_MS = 2 * SECOND;

/** Whose turn it is: within a lane, and among lanes. */
export class Turns {
  readonly #world: () => World;
  /** By settings, consumer and waiting lane: the lanes that have had a wake since it last had one. */
  readonly #passedBy = new Map<string, Set<string>>();

  constructor(world: () => World) {
    this.#world = world;
  }

  /** Call it as a wake reaches its receiver. */
  check({ id, consumer: name, attempt, records }: WakePayload, claim: Claim): void {
    const { journal, settings } = this.#world();
    this.#passedBy.delete(`${settings.version} ${name} ${claim.lane}`);
    const [consumer] = settings.of(name, claim.version, claim.version);
    // After a freeze, the queue is no longer the one from which the wake was claimed.
    if (attempt > 1 || !consumer || claim.by.frozenUntil > 0) return;
    const isOneLane = records.every((record) => laneOf(consumer.per, record) === claim.lane);
    journal.check(isOneLane, "order within a lane", `${id} mixes lanes`);
    const seqs = records.map(({ seq }) => seq);
    const isSorted = seqs.every((seq, at) => seq > (seqs[at - 1] ?? 0));
    journal.check(isSorted, "order within a lane", `${id} has ${seqs}`);

    const waiting = this.#waiting(consumer).filter(({ record }) => !seqs.includes(record.seq));
    for (const { record } of waiting) {
      const isPassed = laneOf(consumer.per, record) === claim.lane && record.seq < Math.max(...seqs);
      journal.check(!isPassed, "order within a lane", `${id} goes before ${record.seq}`);
    }
    if (consumer.per === "consumer") return;
    this.#checkNoRetryWaits(consumer, claim);
    // A record that falls back keeps its age, and so may go before lanes that wait.
    const fellBack = records.some(({ routedFrom }) => routedFrom !== undefined);
    if (consumer.order === "oldest" && !fellBack) this.#checkNoneStarves(consumer, claim, waiting);
  }

  /** The records that are surely pending. A process in trouble may have left one in a wake that nobody saw. */
  #waiting({ name }: ConsumerPlan): Entry[] {
    const { ledger, settings, testimony, stops, lanes } = this.#world();
    const inDoubt = new Set(
      lanes.claimsOf(name).flatMap(({ by, seqs }) => (by.troubledUntil < 0 ? [] : seqs)),
    );
    return [...ledger.entries.values()].filter(
      (entry) =>
        !entry.removed &&
        !testimony.takenIn(name, entry.record) &&
        !entry.versions.some(({ seq }) => inDoubt.has(seq)) &&
        !ledger.guarded.has(`${name} ${entry.record.scope?.issue?.id}`) &&
        settings.isKeptFor(name, entry) &&
        !stops.excuses(name, entry.record),
    );
  }

  #checkNoRetryWaits({ name, attempts, resumes }: ConsumerPlan, claim: Claim): void {
    const { journal, testimony, lanes, ledger, standing } = this.#world();
    for (const { id, consumer, lane, finished, stopped, records } of testimony.wakes.values()) {
      if (consumer !== name || lane !== claim.lane || id === claim.id || finished || stopped) continue;
      const isEmpty = records.every(
        (one) => ledger.bySeq.get(one.seq)?.removed || standing.excuses(name, one),
      );
      const isSpent = isEmpty || (resumes ? !this.#mustResume(name, id) : lanes.claimOf(id, attempts));
      journal.check(isSpent, "order within a lane", `${claim.id} goes before the retry of ${id}`);
    }
  }

  /** Its last attempt was cut short and ended in good time, in a process that could store that. */
  #mustResume(consumer: string, id: string): boolean {
    const last = this.#world()
      .lanes.claimsOf(consumer)
      .findLast((claim) => claim.id === id);
    return last?.cut !== undefined && last.hasEndedInTime === true && last.by.troubledUntil < 0;
  }

  /** A lane goes to the back after each wake, so it passes a lane that is ready at most once. */
  #checkNoneStarves(consumer: ConsumerPlan, claim: Claim, waiting: readonly Entry[]): void {
    const { journal, settings } = this.#world();
    for (const lane of new Set(waiting.map(({ record }) => laneOf(consumer.per, record)))) {
      const key = `${settings.version} ${consumer.name} ${lane}`;
      if (lane === claim.lane || !this.#isReady(consumer, lane, claim)) {
        this.#passedBy.delete(key);
        continue;
      }
      const passers = this.#passedBy.get(key) ?? new Set();
      // A lane whose records were removed starts to wait anew.
      const oldest = waiting.find(({ record }) => laneOf(consumer.per, record) === lane)?.record.key;
      const pass = `${claim.lane} ${oldest}`;
      journal.check(!passers.has(pass), "no lane starves", `${claim.lane} passes ${lane} again`);
      journal.count("lane waits its turn");
      this.#passedBy.set(key, passers.add(pass));
    }
  }

  /** Whether it surely has no open wake, backoff, coalescing window or hold to wait for. */
  #isReady({ name, per }: ConsumerPlan, lane: string, { by, madeAt }: Claim): boolean {
    const { lanes, ledger, clock } = this.#world();
    const claims = lanes.claimsOf(name).filter((claim) => claim.lane === lane);
    const last = claims.at(-1);
    // Turns go by the claim, which the wait for context can put seconds before the call.
    if (last && (last.by.troubledUntil >= 0 || madeAt - (last.doneAt ?? Infinity) < SETTLING_MS))
      return false;
    // A one-shot call does not come back to a lane that it was refused.
    if (claims.some((claim) => claim.by === by && claim.doneAt === undefined)) return false;
    return [...ledger.entries.values()].every(
      ({ record, changedAt }) =>
        laneOf(per, record) !== lane ||
        (Math.abs(clock.now() - changedAt) > SETTLING_MS &&
          !ledger.guarded.has(`${name} ${record.scope?.issue?.id}`)),
    );
  }
}
