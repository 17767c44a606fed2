import { type Cut, SECOND } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import { type ConsumerPlan, laneOf, TIMEOUT_MS } from "./plan.js";
import type { Process } from "./process.js";
import type { World } from "./world.js";

/** One attempt at a wake, from the commit that gave it to a process. */
export interface Claim {
  id: string;
  attempt: number;
  consumer: string;
  seqs: number[];
  per: ConsumerPlan["per"];
  lane: string;
  holder: string;
  by: Process;
  /** The number of that commit. */
  commit: number;
  /** When it was made, by the scheduler. */
  madeAt: number;
  /** When its receiver finished in good order, by the scheduler. */
  doneAt?: number;
  /** By the clock. */
  deadline: number;
  /** By the timers of its machine. */
  claimedAt: number;
  /** The version of the settings that was in force. */
  version: number;
  isSession: boolean;
  /** What cut its receiver short, by the receiver's word. */
  cut?: Cut | undefined;
  hasEndedInTime?: boolean;
  /** Its holder has missed three heartbeats, so other lanes may have been given its place. */
  fellSilent?: true;
  /** Why the lane need no longer wait for it. */
  givenUp?: "a silent holder" | "a wake settled by hand";
}

export interface Work {
  claim: Claim;
  /** By the timers of its machine. */
  startedAt: number;
  isElsewhere: boolean;
  /** Whether it has been told to end. */
  isTold(): boolean;
}

interface Beat {
  clock: number;
  watchedMs: number;
  breaks: number;
}

/** A heartbeat is due every 5 s, and rivals allow a tenth for their own timers. */
const MISS_MS = 4.5 * SECOND;
const SILENT_MS = 15 * SECOND;

/** The inbox knows of work that goes on elsewhere only if the process lived to store that. */
function isAlive({ claim, isElsewhere }: Work): boolean {
  return isElsewhere ? claim.by.troubledUntil < 0 : !claim.by.dead;
}

/** The timeout starts between the claim and the call, since the brief is made under it. */
function excuseOf({ claim, startedAt, isTold }: Work): Claim["givenUp"] | "a timeout" {
  const since = isTold() ? claim.claimedAt : startedAt;
  return claim.givenUp ?? (claim.by.machine.awakeMs - since >= TIMEOUT_MS ? "a timeout" : undefined);
}

/** Who is at work in each lane, by the receivers' own word, and the only reasons for which two may be. */
export class Lanes {
  readonly #world: () => World;
  readonly #atWork = new Set<Work>();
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

  /** Oldest first. */
  claimsOf(consumer: string): Claim[] {
    return [...this.#claims.values()].filter((claim) => claim.consumer === consumer);
  }

  noteClaim(
    attempt: number,
    claim: Pick<Claim, "id" | "consumer" | "seqs" | "holder" | "by" | "isSession">,
  ): void {
    const { clock, settings, ledger, scheduler } = this.#world();
    const { version } = settings;
    const per = this.claimOf(claim.id, 1)?.per ?? settings.of(claim.consumer, version)[0]?.per ?? "consumer";
    const record = ledger.bySeq.get(claim.seqs[0] ?? 0)?.record;
    const lane = record ? laneOf(per, record) : "";
    const terms = { deadline: clock.now() + TIMEOUT_MS, version, per, lane, commit: ledger.commits };
    this.#claims.set(`${claim.id} ${attempt}`, {
      ...claim,
      ...terms,
      attempt,
      madeAt: scheduler.elapsed,
      claimedAt: claim.by.machine.awakeMs,
    });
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
    // With no process to keep its timeout, such work goes by the clock.
    for (const work of this.#atWork) if (work.isElsewhere && now >= work.claim.deadline) this.end(work);
    for (const claim of this.#claims.values()) {
      if (claim.givenUp || claim.by.dead) continue;
      const beat = this.#beats.get(claim.holder);
      if (!beat) continue;
      const missed = this.#breaks - beat.breaks + Math.floor((this.#watchedMs() - beat.watchedMs) / MISS_MS);
      if (missed >= 3) claim.fellSilent = true;
      if (missed >= 3 && now >= claim.deadline) claim.givenUp = "a silent holder";
      // Whoever acknowledges a session's wake speaks for the session.
      if (this.#settling.get(by) === claim.id && (this.#isInDoubt(claim, by) || claim.isSession))
        claim.givenUp = "a wake settled by hand";
    }
  }

  async settleByHand(by: Process, id: string, settle: () => Promise<unknown>): Promise<void> {
    this.#settling.set(by, id);
    await settle().finally(() => this.#settling.delete(by));
  }

  /** Whoever stops a wake by hand also says that a holder in doubt has gone. */
  noteStopByHand(by: Process): void {
    const { ledger } = this.#world();
    for (const claim of this.#claims.values())
      if (this.#isInDoubt(claim, by) && ledger.stateOf(claim.id) === "stopped")
        claim.givenUp ??= "a wake settled by hand";
  }

  /** A receiver is called. It is at work until `end`. */
  begin(wake: WakePayload, by: Process, isTold: () => boolean): Work {
    const { journal } = this.#world();
    const claim = this.claimOf(wake.id, wake.attempt);
    journal.check(claim?.by === by, "one at work in a lane", `${by.name} has no claim to ${wake.id}`);
    if (!claim) throw new Error(`${wake.id} was never claimed`);
    if (wake.resumed) this.#checkHasEnded(claim);
    this.#checkRoom(claim);
    const work = { claim, startedAt: by.machine.awakeMs, isElsewhere: false, isTold };
    this.#atWork.add(work);
    by.working++;
    return work;
  }

  end(work: Work): void {
    work.claim.hasEndedInTime =
      !work.claim.givenUp && work.claim.by.machine.awakeMs - work.claim.claimedAt < TIMEOUT_MS;
    if (this.#atWork.delete(work) && !work.isElsewhere) work.claim.by.working--;
  }

  /** The function returns `delivered`, and the work goes on without its process. */
  handOver(work: Work): void {
    work.isElsewhere = true;
    work.claim.by.working--;
  }

  endElsewhere(id: string): void {
    for (const work of this.#atWork) if (work.isElsewhere && work.claim.id === id) this.end(work);
  }

  /** Those that the inbox must still take to be at work on this wake. */
  workOn(id: string): Work[] {
    return [...this.#atWork].filter((work) => work.claim.id === id && isAlive(work) && !excuseOf(work));
  }

  /** A timeout is no excuse here. Only across machines can a live process not be told from a dead one. */
  #checkHasEnded(claim: Claim): void {
    for (const work of this.#atWork) {
      const { id, attempt, by, givenUp } = work.claim;
      if (id !== claim.id || attempt !== claim.attempt - 1 || !isAlive(work)) continue;
      const isInDoubt =
        givenUp && (givenUp === "a wake settled by hand" || this.#world().machines.length > 1);
      const detail = `${id} was resumed in ${claim.by.name} while it was at work in ${by.name}`;
      this.#world().journal.check(isInDoubt, "resumed only once it has ended", detail);
    }
  }

  #checkRoom(claim: Claim): void {
    const { journal, plan } = this.#world();
    const { id, by, consumer, lane } = claim;
    let count = 1;
    for (const other of this.#atWork) {
      if (other.claim.consumer !== consumer || !isAlive(other)) continue;
      // A process that froze between its claim and the call brings the earlier wake last.
      const reason = excuseOf(other) ?? claim.givenUp;
      if (!reason && !other.claim.fellSilent && !claim.fellSilent) count++;
      // Lanes made under two values of `per` may hold the same issue.
      if (other.claim.lane !== lane && other.claim.per === claim.per) continue;
      const overlap = `${id} began in ${by.name} while ${other.claim.id} was at work in ${other.claim.by.name}`;
      journal.check(reason, "one at work in a lane", overlap);
      if (reason) journal.count(`overlap after ${reason}`, overlap);
    }
    const limit = plan.consumers.find(({ name }) => name === consumer)?.concurrency ?? 1;
    journal.check(count <= limit, "no more than concurrency", `${id} makes ${count} at work for ${consumer}`);
    if (count > 1) journal.count(count === limit ? "lanes at their limit" : "lanes side by side");
  }

  #isInDoubt(claim: Claim, by: Process): boolean {
    const now = this.#world().clock.now();
    const beat = this.#beats.get(claim.holder);
    return by.machine !== claim.by.machine && Math.abs(now - (beat?.clock ?? now)) > SILENT_MS;
  }

  /** It is behind during a break, in which nothing commits. */
  #watchedMs(): number {
    return this.#world().scheduler.elapsed - this.#unwatchedMs;
  }
}
