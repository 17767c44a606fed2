import { SECOND } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import { TIMEOUT_MS } from "./plan.js";
import type { Process } from "./process.js";
import type { World } from "./world.js";

/** One attempt at a wake, from the commit that gave it to a process. */
export interface Claim {
  id: string;
  holder: string;
  by: Process;
  /** By the clock. */
  deadline: number;
  /** The version of the settings that was in force. */
  version: number;
  isSession: boolean;
  /** Why the lane need no longer wait for it. */
  givenUp?: "a silent holder" | "a wake settled by hand";
}

export interface Work {
  claim: Claim;
  /** By the timers of its machine. */
  startedAt: number;
}

interface Beat {
  clock: number;
  watchedMs: number;
  breaks: number;
}

/** A heartbeat is due every 5 s, and rivals allow a tenth for their own timers. */
const MISS_MS = 4.5 * SECOND;
const SILENT_MS = 15 * SECOND;

const laneOf = ({ consumer, lane }: WakePayload): string => `${consumer} ${lane.key}`;

/** Who is at work in each lane, by the receivers' own word, and the only reasons for which two may be. */
export class Lanes {
  readonly #world: () => World;
  /** By consumer and lane. */
  readonly #atWork = new Map<string, Set<Work>>();
  /** By wake id and attempt. */
  readonly #claims = new Map<string, Claim>();
  /** The last of each holder. */
  readonly #beats = new Map<string, Beat>();
  readonly #settling = new Map<Process, string>();
  #unwatchedMs = 0;
  #breaks = 0;

  constructor(world: () => World) {
    this.#world = world;
  }

  claimOf(id: string, attempt: number): Claim | undefined {
    return this.#claims.get(`${id} ${attempt}`);
  }

  noteClaim(attempt: number, claim: Pick<Claim, "id" | "holder" | "by" | "isSession">): void {
    if (this.claimOf(claim.id, attempt)) return;
    const { clock, settings } = this.#world();
    const terms = { deadline: clock.now() + TIMEOUT_MS, version: settings.version };
    this.#claims.set(`${claim.id} ${attempt}`, { ...claim, ...terms });
  }

  noteBeat(holder: string): void {
    const clock = this.#world().clock.now();
    this.#beats.set(holder, { clock, watchedMs: this.#watchedMs(), breaks: this.#breaks });
  }

  /** A step of the clock, or `ms` in which no process could watch another. However long, it is one missed heartbeat. */
  noteBreak(ms = 0): void {
    this.#breaks++;
    this.#unwatchedMs += ms;
  }

  /** Call it with each commit, before its heartbeat is noted. */
  noteCommit(by: Process): void {
    const now = this.#world().clock.now();
    for (const claim of this.#claims.values()) {
      const beat = this.#beats.get(claim.holder);
      if (!beat || claim.givenUp || claim.by.dead) continue;
      const missed = this.#breaks - beat.breaks + Math.floor((this.#watchedMs() - beat.watchedMs) / MISS_MS);
      if (missed >= 3 && now >= claim.deadline) claim.givenUp = "a silent holder";
      const isInDoubt = by.machine !== claim.by.machine && Math.abs(now - beat.clock) > SILENT_MS;
      // Whoever acknowledges a session's wake speaks for the session.
      if (this.#settling.get(by) === claim.id && (isInDoubt || claim.isSession))
        claim.givenUp = "a wake settled by hand";
    }
  }

  async settleByHand(by: Process, id: string, settle: () => Promise<unknown>): Promise<void> {
    this.#settling.set(by, id);
    await settle().finally(() => this.#settling.delete(by));
  }

  /** A receiver is called. Returns what it calls when it has ended. */
  begin(wake: WakePayload, by: Process): () => void {
    const { journal } = this.#world();
    const claim = this.claimOf(wake.id, wake.attempt);
    journal.check(claim?.by === by, "one at work in a lane", `${by.name} has no claim to ${wake.id}`);
    if (!claim) return () => {};
    const lane = this.#atWork.get(laneOf(wake)) ?? new Set();
    this.#atWork.set(laneOf(wake), lane);
    for (const other of lane) {
      const { id, by: holder, givenUp } = other.claim;
      if (holder.dead) continue;
      const isOverdue = holder.machine.awakeMs - other.startedAt >= TIMEOUT_MS;
      // A process that froze between its claim and the call brings the earlier wake last.
      const reason = givenUp ?? claim.givenUp ?? (isOverdue ? "a timeout" : undefined);
      const overlap = `${wake.id} began in ${by.name} while ${id} was at work in ${holder.name}`;
      journal.check(reason, "one at work in a lane", overlap);
      if (reason) journal.count(`overlap after ${reason}`, overlap);
    }
    const work = { claim, startedAt: by.machine.awakeMs };
    lane.add(work);
    by.working++;
    return () => {
      lane.delete(work);
      by.working--;
    };
  }

  /** It is behind during a break, in which nothing commits. */
  #watchedMs(): number {
    return this.#world().scheduler.elapsed - this.#unwatchedMs;
  }
}
