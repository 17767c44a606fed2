import { type InboxRecord, MINUTE } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import { type Entry, idOf } from "./ledger.js";
import { type ConsumerPlan, isFor } from "./plan.js";
import type { Process } from "./process.js";
import { attemptsAllowed, checkResumed } from "./resumes.js";
import type { World } from "./world.js";

/** A wake as its receiver knows it. */
export interface Taken {
  id: string;
  consumer: string;
  lane: string;
  /** Those of its latest attempt. */
  records: readonly InboxRecord[];
  attempts: number[];
  /** The version of the settings when it first came. */
  version: number;
  /** The receiver did the work, whether or not the inbox has heard. */
  finished: boolean;
  /** The records that this work covered. A resumed wake may have gained others. */
  done: Set<string>;
  /** How many commits there had been when it was first acknowledged. */
  acknowledgedAt?: number;
  /** A stop came before its receipt. */
  stopped: boolean;
}

/** How things stood before a read began. */
export interface BeforeRead {
  acknowledged: ReadonlySet<string>;
  version: number;
}

/** A little under the guard's hour, since a receiver is called just after the offer is committed. */
const GUARD_SPAN_MS = 59 * MINUTE;

/** What the receivers and readers themselves saw and did. Nothing here comes from the inbox's tables. */
export class Testimony {
  readonly wakes = new Map<string, Taken>();
  /** By wake id: how often someone asked for a retry. */
  readonly retries = new Map<string, number>();
  /** By consumer and record. */
  readonly #takenIn = new Map<string, Taken>();
  /** By consumer and `seq`. A reader that is `done` has set out to acknowledge. */
  readonly #read = new Map<string, "shown" | "done" | "acknowledged">();
  /** By consumer and `seq`: the version of the settings before the last read that showed it. */
  readonly #shownUnder = new Map<string, number>();
  /** By consumer and issue. */
  readonly #wokenAt = new Map<string, number[]>();
  /** A commit's number. A wake that was claimed by then may reach its receiver seconds later. */
  #countsForgottenAt = 0;
  readonly #world: () => World;

  constructor(world: () => World) {
    this.#world = world;
  }

  /** Whether it had the record in a wake, or has acknowledged it. */
  hasKept(consumer: string, { record }: Entry): boolean {
    const isAcknowledged = this.#read.get(`${consumer} ${record.seq}`) === "acknowledged";
    return isAcknowledged || this.takenIn(consumer, record) !== undefined;
  }

  /** The same, or it was shown the record, and no new settings can have taken that back. */
  hasTaken(consumer: string, entry: Entry): boolean {
    const { settings } = this.#world();
    const shownUnder = entry.versions.flatMap(({ seq }) => this.#shownUnder.get(`${consumer} ${seq}`) ?? []);
    return (
      this.hasKept(consumer, entry) || shownUnder.some((version) => settings.hasSameShare(consumer, version))
    );
  }

  takenIn(consumer: string, record: InboxRecord): Taken | undefined {
    return this.#takenIn.get(`${consumer} ${idOf(record)}`);
  }

  /** A wake counts for either version of a record. A reader gets a mention even if it had the comment. */
  hasConsumed({ name, kind }: ConsumerPlan, { record }: Pick<Entry, "record">): boolean {
    if (kind === "reader") return (this.#read.get(`${name} ${record.seq}`) ?? "shown") !== "shown";
    const taken = this.takenIn(name, record);
    return taken?.done.has(idOf(record)) === true && !taken.stopped;
  }

  /** Whether the record has still to reach the consumer. */
  lacks(consumer: ConsumerPlan, entry: Entry): boolean {
    const { settings, stops } = this.#world();
    const { name } = consumer;
    return (
      settings.owes(name, entry) && !this.hasConsumed(consumer, entry) && !stops.excuses(name, entry.record)
    );
  }

  finish(taken: Taken, records: readonly InboxRecord[]): void {
    taken.finished = true;
    for (const record of records) {
      taken.done.add(idOf(record));
      if (!taken.stopped) this.#takenIn.set(`${taken.consumer} ${idOf(record)}`, taken);
    }
  }

  /** What the stop spared may come again in another wake. */
  noteStopped(taken: Taken, spared: readonly InboxRecord[]): void {
    taken.stopped = true;
    this.#letGo(taken, spared);
  }

  offered(consumer: ConsumerPlan, wake: WakePayload): void {
    const { journal, lanes, ledger, receipts, settings, turns, requests, standing } = this.#world();
    const { id, attempt, records } = wake;
    receipts.checkNotRepeated(wake);
    requests.checkOffer(consumer, wake);
    checkResumed(this.#world(), consumer, wake);
    const claim = lanes.claimOf(id, attempt);
    const isStopped = this.#wasStoppedOnItsWay(wake);
    if (claim) standing.checkOffer(consumer, wake, claim);
    if (claim) turns.check(wake, claim);
    const [asClaimed] = settings.of(consumer.name, claim?.version ?? 0);
    journal.check(asClaimed?.following, "only to whom it is for", `${consumer.name} is not following`);
    const claims = lanes.claimsOf(consumer.name).filter((one) => one.id === id);
    const again = "never offered again by itself";
    for (const record of records) {
      // By the settings under which the record joined the wake, since a resumed wake gains some.
      const entry = ledger.bySeq.get(record.seq);
      const version =
        claims.find(({ seqs }) => seqs.some((seq) => ledger.bySeq.get(seq) === entry))?.version ?? 0;
      this.#checkIsFor(settings.of(consumer.name, version, version), record);
      const earlier = this.#takenIn.get(`${consumer.name} ${idOf(record)}`)?.id ?? id;
      journal.check(
        earlier === id || isStopped,
        again,
        `${record.seq} was taken in ${earlier}, and is in ${id}`,
      );
    }
    const { attempts = [], acknowledgedAt = Number.POSITIVE_INFINITY } = this.wakes.get(id) ?? {};
    const allowed = attemptsAllowed(this.#world(), consumer, wake, attempts) + (this.retries.get(id) ?? 0);
    journal.check(!attempts.includes(attempt), again, `attempt ${attempt} of ${id} came twice`);
    journal.check(attempts.length < allowed, again, `${id} came more than ${allowed} times`);
    // An acknowledgement may come between the claim and the call.
    journal.check((claim?.commit ?? 0) <= acknowledgedAt, again, `${id} came after its acknowledgement`);
    if (attempt > 1 && !wake.resumed)
      journal.count(this.retries.has(id) ? "wake retried by hand" : "wake retried by policy");
  }

  took(consumer: ConsumerPlan, wake: WakePayload, by: Process): Taken {
    const { id, attempt, records } = wake;
    const { settings, lanes } = this.#world();
    const taken: Taken = this.wakes.get(id) ?? {
      ...{ id, consumer: consumer.name, lane: lanes.claimOf(id, attempt)?.lane ?? "", records },
      ...{ version: settings.version, attempts: [], finished: false, done: new Set(), stopped: false },
    };
    taken.stopped ||= this.#wasStoppedOnItsWay(wake);
    this.wakes.set(id, taken);
    if (taken.attempts.every((earlier) => earlier < attempt)) {
      // The check before a wake takes out what has lapsed.
      this.#letGo(taken, taken.records);
      taken.records = records;
      taken.finished &&= records.every((record) => taken.done.has(idOf(record)));
    }
    taken.attempts.push(attempt);
    if (!taken.stopped)
      for (const record of records) this.#takenIn.set(`${consumer.name} ${idOf(record)}`, taken);
    const isCounted = (this.#world().lanes.claimOf(id, 1)?.commit ?? 0) > this.#countsForgottenAt;
    if (attempt === 1 && by.frozenUntil === 0 && isCounted) this.#countWake(consumer, records);
    return taken;
  }

  /** After a release, a purge or a jump of the clock. */
  forgetWakeCounts(): void {
    this.#wokenAt.clear();
    this.#countsForgottenAt = this.#world().ledger.commits;
  }

  shown(
    { name }: ConsumerPlan,
    records: readonly InboxRecord[],
    { acknowledged, version }: BeforeRead,
  ): void {
    const { journal, settings } = this.#world();
    for (const record of records) {
      const id = `${name} ${record.seq}`;
      this.#checkIsFor(settings.of(name, version), record, !settings.hasSameRoutes(version));
      this.#shownUnder.set(id, version);
      journal.check(
        !acknowledged.has(id),
        "never offered again by itself",
        `${id} came after its acknowledgement`,
      );
      if (!this.#read.has(id)) this.#read.set(id, "shown");
    }
  }

  beforeRead(): BeforeRead {
    const ids = [...this.#read].filter(([, state]) => state === "acknowledged").map(([id]) => id);
    return { acknowledged: new Set(ids), version: this.#world().settings.version };
  }

  reached(state: "done" | "acknowledged", { name }: ConsumerPlan, records: readonly InboxRecord[]): void {
    for (const { seq } of records) {
      if (this.#read.get(`${name} ${seq}`) !== "acknowledged") this.#read.set(`${name} ${seq}`, state);
    }
  }

  /** Those that another wake has taken since stay that wake's. */
  #letGo(taken: Taken, records: readonly InboxRecord[]): void {
    for (const record of records)
      if (this.takenIn(taken.consumer, record) === taken)
        this.#takenIn.delete(`${taken.consumer} ${idOf(record)}`);
  }

  #wasStoppedOnItsWay(wake: WakePayload): boolean {
    const { stops, lanes } = this.#world();
    return stops.checkOffer(wake.consumer, wake, lanes.claimOf(wake.id, wake.attempt)?.commit ?? 0);
  }

  /** `asSet` is the consumer under each of the settings that may have given it the record. */
  #checkIsFor(asSet: readonly ConsumerPlan[], record: InboxRecord, mayHaveMoved = false): void {
    const { journal, ledger, plan } = this.#world();
    const entry = ledger.bySeq.get(record.seq);
    const route = mayHaveMoved ? record.route : entry?.record.route;
    // What matched as a comment is still owed once it has become a mention.
    const isOwed = entry?.versions.some((one) =>
      asSet.some((consumer) => isFor(plan, consumer, { ...one, route })),
    );
    journal.check(isOwed, "only to whom it is for", `${asSet[0]?.name} got ${record.seq}`);
  }

  #countWake({ name, maxPerIssue }: ConsumerPlan, records: readonly InboxRecord[]): void {
    const { journal, scheduler } = this.#world();
    const events = records.filter(({ event }) => event !== "notice");
    for (const issue of new Set(events.map(({ scope }) => scope?.issue?.id))) {
      const earlier = this.#wokenAt.get(`${name} ${issue}`) ?? [];
      const times = [...earlier.filter((at) => at > scheduler.elapsed - GUARD_SPAN_MS), scheduler.elapsed];
      this.#wokenAt.set(`${name} ${issue}`, times);
      const detail = `${name} was woken ${times.length} times in an hour for ${issue}`;
      journal.check(times.length <= maxPerIssue, "loop guard holds", detail);
    }
  }
}
