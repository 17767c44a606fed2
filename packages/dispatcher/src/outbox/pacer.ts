import { type Clock, SECOND } from "@linear-inbox/core";
import type { Purpose } from "@linear-inbox/queue";
import type { Setback } from "./perform.js";

/** More in a row than this, and it is the source that fails, not a write. */
const MAX_FAILURES = 3;
const MAX_PAUSE_MS = 30 * SECOND;
/** This many rounds go at once. After them, writes gather for the time below, unless they fill a round. */
const BURST_ROUNDS = 10;
const GATHER_MS: Record<Purpose, number> = { answer: 5 * SECOND, other: 15 * SECOND };

/** A length of time that runs down. A clock that is set back ends it. */
class Countdown {
  readonly #clock: Clock;
  #at = 0;
  #ms = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get leftMs(): number {
    const passed = this.#clock.now() - this.#at;
    if (passed < 0) this.#ms = 0;
    return Math.max(0, this.#ms - Math.abs(passed));
  }

  set(ms: number): void {
    this.#at = this.#clock.now();
    this.#ms = ms;
  }
}

/** When one source may have its next round of writes. A source that is down is not asked for every write. */
export class Pacer {
  readonly #lines: Record<Purpose, { pause: Countdown; rounds: Countdown; failures: number }>;

  constructor(clock: Clock) {
    const line = () => ({ pause: new Countdown(clock), rounds: new Countdown(clock), failures: 0 });
    this.#lines = { answer: line(), other: line() };
  }

  waitMs(purpose: Purpose, mayGather: boolean): number {
    const { pause, rounds } = this.#lines[purpose];
    return Math.max(pause.leftMs, mayGather ? rounds.leftMs - (BURST_ROUNDS - 1) * GATHER_MS[purpose] : 0);
  }

  afterRound(purpose: Purpose, setbacks: readonly Setback[]): void {
    const line = this.#lines[purpose];
    line.rounds.set(Math.min(line.rounds.leftMs + GATHER_MS[purpose], BURST_ROUNDS * GATHER_MS[purpose]));
    line.failures = setbacks.length > 0 ? line.failures + 1 : 0;
    const limited = setbacks.find(({ code }) => code === "rate-limited");
    const cause = setbacks.find(({ code }) => code !== "api" || line.failures >= MAX_FAILURES);
    if (limited) for (const { pause } of Object.values(this.#lines)) pause.set(limited.waitMs);
    else if (cause) line.pause.set(Math.min(cause.waitMs, MAX_PAUSE_MS));
  }
}
