import { type InboxRecord, SECOND } from "@linear-inbox/core";
import { idOf, type StopRow } from "./ledger.js";
import { HOME_TEAM, laneOf } from "./plan.js";
import type { Process } from "./process.js";
import type { Taken } from "./testimony.js";
import { wasEnded } from "./watching.js";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

/** `perhaps` is where the contract allows both, as for a record from the stop's own millisecond. */
type Cover = "surely" | "perhaps" | undefined;

interface Stop {
  consumer: string;
  /** The commit that stored it. */
  commit: number;
  covers(record: InboxRecord): Cover;
}

export type HandStop = { consumer: string } & ({ issueId: string } | { wake: Taken });

/** A heartbeat, for a process that missed the announcement, and a few slow transactions. */
const REACH_MS = 8 * SECOND;

const issueOf = ({ event, scope }: InboxRecord): string | undefined =>
  event === "notice" ? undefined : scope?.issue?.id;

/** What each stop must end and must spare, by Linear's rows. The database says only when a stop came in. */
export class Stops {
  readonly #world: () => World;
  readonly #stops: Stop[] = [];
  /** By consumer and row. */
  readonly #stored = new Set<string>();
  readonly #asking = new Map<Process, HandStop>();

  constructor(world: () => World) {
    this.#world = world;
  }

  /** Whether the consumer may go without the record. */
  excuses(consumer: string, record: InboxRecord): boolean {
    if (this.#stops.some((stop) => stop.consumer === consumer && stop.covers(record))) return true;
    const { workspace, ledger, settings, standing } = this.#world();
    if (standing.excuses(consumer, record)) return true;
    if (record.event !== "assigned" || !workspace.rowOf(record)?.lapsed) return false;
    return settings
      .of(consumer, ledger.bySeq.get(record.seq)?.version ?? 0)
      .some(({ per }) => per === "issue");
  }

  hasStopOnIssue(consumer: string, record: InboxRecord): boolean {
    return [...this.#world().workspace.rows.values()].some(
      (row) => row.notification.issue?.id === issueOf(record) && this.#stored.has(`${consumer} ${idOf(row)}`),
    );
  }

  noteStored(stored: StopRow): void {
    const { consumer, kind, source, issueId } = stored;
    const id = idOf(stored);
    if (this.#stored.has(`${consumer} ${id}`)) return;
    this.#stored.add(`${consumer} ${id}`);
    const { journal, workspace, plan, ledger } = this.#world();
    const row = workspace.rowOf(stored);
    const issue = workspace.notifiedIssues().find((one) => one.id === issueId);
    const isWanted = plan.consumers.some(({ name, stopOn }) => name === consumer && stopOn.includes(kind));
    const isTrue = row
      ? row.stop?.kind === kind && row.stop.hasHeld
      : issue && wasEnded(issue, stored, workspace.users[source]);
    journal.check(isWanted && isTrue, "nothing newer is withdrawn", `${id} is no stop for ${consumer}`);
    const { createdAt } = row?.notification ?? stored;
    journal.count(row ? `stop ${kind}` : "stop with no notification", `${id} for ${consumer}`);
    if (row && row.notification.visibleAt > createdAt) journal.count("stop seen late");
    function covers(record: InboxRecord): Cover {
      if (record.source !== source || issueOf(record) !== issueId) return undefined;
      const age = createdAt - (workspace.rowOf(record)?.notification.createdAt ?? Number.NaN);
      if (age > 0 || idOf(record) === id) return "surely";
      return age === 0 ? "perhaps" : undefined;
    }
    this.#begin({ consumer, commit: ledger.commits, covers });
  }

  /** The records that were withdrawn since their issue has left the consumer's `match`. */
  noteMoves(moves: readonly { consumer: string; seq: number }[]): void {
    const { journal, workspace, plan, ledger } = this.#world();
    for (const { name: consumer, hasOneTeam, stopOn } of plan.consumers) {
      const keys = new Set<string>();
      for (const { seq } of moves.filter((move) => move.consumer === consumer)) {
        const record = ledger.bySeq.get(seq)?.record;
        if (!record || this.#stored.has(`${consumer} moved ${idOf(record)}`)) continue;
        this.#stored.add(`${consumer} moved ${idOf(record)}`);
        keys.add(idOf(record));
        const hasLeft = hasOneTeam && workspace.rowOf(record)?.notification.issue?.team.key !== HOME_TEAM;
        journal.check(
          hasLeft && stopOn.length > 0,
          "nothing newer is withdrawn",
          `${seq} has not left ${consumer}`,
        );
        journal.count("stop by a move", `${seq} for ${consumer}`);
      }
      const covers = (record: InboxRecord): Cover => (keys.has(idOf(record)) ? "surely" : undefined);
      if (keys.size > 0) this.#begin({ consumer, commit: ledger.commits, covers });
    }
  }

  async stopByHand(by: Process, asked: HandStop, stop: () => Promise<unknown>): Promise<void> {
    this.#asking.set(by, asked);
    await stop().finally(() => this.#asking.delete(by));
  }

  /** A stop by hand covers what is stored by then, whatever its age. */
  noteCommit(by: Process): void {
    const asked = this.#asking.get(by);
    if (!asked) return;
    const { journal, ledger, settings, lanes } = this.#world();
    const { consumer } = asked;
    const covered = new Map<string, Cover>();
    for (const entry of ledger.entries.values()) {
      const cover = this.#coverByHand(asked, entry.record);
      if (cover) covered.set(idOf(entry.record), settings.isKeptFor(consumer, entry) ? cover : "perhaps");
    }
    journal.count("stop by hand", `${by.name} for ${consumer}`);
    lanes.noteStopByHand(by);
    this.#begin({ consumer, commit: ledger.commits, covers: (record) => covered.get(idOf(record)) });
  }

  /** Judges a wake as it reaches its receiver. Tells whether a stop fell between its claim and now. */
  checkOffer(consumer: string, wake: Pick<Taken, "id" | "records">, claimedIn: number): boolean {
    const { journal } = this.#world();
    const own = this.#stops.filter((stop) => stop.consumer === consumer);
    for (const record of wake.records) {
      const isStopped = own.some(({ commit, covers }) => commit <= claimedIn && covers(record) === "surely");
      journal.check(!isStopped, "nothing stopped comes again", `${record.seq} is in ${wake.id} after a stop`);
    }
    return own.some((stop) => stop.commit > claimedIn && this.#ends(stop, { ...wake, finished: true }));
  }

  /** Once all is settled: no stop that has held all along was missed. */
  checkAllStored(isNoticed: (row: Row) => boolean): void {
    const { journal, workspace, plan, ledger } = this.#world();
    for (const row of workspace.rows.values()) {
      const { stop, excuse, lapsed } = row;
      if (!stop?.hasHeld) continue;
      const isDue =
        stop.kind === "comment" ? ledger.entries.has(idOf(row)) : !(excuse || lapsed || isNoticed(row));
      for (const { name, stopOn } of plan.consumers) {
        const isMissed = isDue && stopOn.includes(stop.kind) && !this.#stored.has(`${name} ${idOf(row)}`);
        journal.check(!isMissed, "a stop reaches its receiver", `${name} never had ${idOf(row)}`);
      }
    }
  }

  #coverByHand(asked: HandStop, record: InboxRecord): Cover {
    if ("issueId" in asked) return issueOf(record) === asked.issueId ? "surely" : undefined;
    const { records, lane } = asked.wake;
    const same = records.filter((own) => own.source === record.source && issueOf(own) === issueOf(record));
    if (same.length === 0) return undefined;
    const { settings, ledger, lanes } = this.#world();
    // A stop by id spares any other wake that is open.
    const isInOpenWake = lanes
      .claimsOf(asked.consumer)
      .some(({ id, seqs }) => seqs.includes(record.seq) && ledger.stateOf(id) === "offered");
    if (isInOpenWake && !records.some(({ seq }) => seq === record.seq)) return "perhaps";
    const pers = settings.of(asked.consumer, asked.wake.version).map(({ per }) => per);
    const isInLane = pers.every((per) => laneOf(per, record) === lane);
    return isInLane && same.some(({ seq }) => !ledger.bySeq.get(seq)?.removed) ? "surely" : "perhaps";
  }

  /** A receipt and a stop may race, and only then is the inbox asked which came first. */
  #ends({ covers }: Stop, { id, records, finished }: Pick<Taken, "id" | "records" | "finished">): boolean {
    const { ledger } = this.#world();
    const found = records.map((record) =>
      ledger.bySeq.get(record.seq)?.removed ? undefined : covers(record),
    );
    if (!finished && found.includes("surely")) return true;
    return records.some(covers) && ledger.stateOf(id) === "stopped";
  }

  #begin(stop: Stop): void {
    const { testimony, journal } = this.#world();
    this.#stops.push(stop);
    for (const taken of testimony.wakes.values()) {
      if (taken.consumer !== stop.consumer || taken.stopped || !this.#ends(stop, taken)) continue;
      journal.count("stopped a wake", taken.id);
      const spared = taken.records.filter((record) => stop.covers(record) !== "surely");
      if (spared.some((record) => !stop.covers(record))) journal.count("stopped a wake with other records");
      testimony.noteStopped(taken, spared);
      this.#expectTold(taken);
    }
  }

  /** Unless a fault gets in the way, whoever is at work on the wake hears of the stop soon. */
  #expectTold({ id, consumer }: Taken): void {
    const { lanes, scheduler, journal, processes, plan } = this.#world();
    const hasOnStop = plan.consumers.some(({ name, onStop }) => name === consumer && onStop);
    for (const work of lanes.workOn(id)) {
      if (!hasOnStop && (work.isElsewhere || work.claim.isSession)) continue;
      const since = scheduler.elapsed;
      const daemons = processes.filter(({ reload }) => reload);
      scheduler.after(REACH_MS, () => {
        // Any process may take the message for work that goes on elsewhere, and a daemon must.
        const involved = work.isElsewhere ? processes : [work.claim.by];
        const canTell = !work.isElsewhere || daemons.some(({ reload, dead }) => reload && !dead);
        if (!canTell || involved.some(({ troubledUntil }) => troubledUntil >= since)) return;
        const isDeaf = lanes.workOn(id).includes(work) && !work.isTold();
        journal.check(!isDeaf, "a stop reaches its receiver", `${id} goes on in ${work.claim.by.name}`);
      });
    }
  }
}
