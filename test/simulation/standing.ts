import type { InboxRecord } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import type { Comment, Issue } from "@linear-inbox/simulator";
import type { Claim } from "./lanes.js";
import type { ConsumerPlan } from "./plan.js";
import { belongsTo, isClosed } from "./requests.js";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

type Lapse = "a deleted comment" | "a deleted issue" | "a lapsed assignment";

/** By the scheduler. `until` is infinite while it lasts. */
interface Spell {
  since: number;
  until: number;
}

const lasted = (spell: Spell | undefined, { madeAt }: Claim): boolean =>
  spell?.until === Infinity && spell.since < madeAt;

/** What the check before a wake must find and may find, by Linear's issues and comments. */
export class Standing {
  readonly #world: () => World;
  /** The latest time in which a row asked for nothing, or an issue had an open blocker. */
  readonly #spells = new Map<Row | Issue, Spell>();
  readonly #editedAt = new Map<Comment, number>();

  constructor(world: () => World) {
    this.#world = world;
  }

  /** Call it after each change of the row's issue or comment. */
  note(row: Row): void {
    this.#noteSpell(row, this.#lapseOf(row) !== undefined);
  }

  noteDenial(row: Row): void {
    this.#noteSpell(row, true);
    this.note(row);
  }

  noteBlockers(issue: Issue): void {
    this.#noteSpell(issue, !issue.blockedBy.every(isClosed));
  }

  noteEdit(comment: Comment): void {
    this.#editedAt.set(comment, this.#world().scheduler.elapsed);
  }

  /** Whether a check before one of the consumer's wakes can have withdrawn the record. */
  excuses(consumer: string, record: InboxRecord): boolean {
    const { workspace, lanes, ledger } = this.#world();
    const row = workspace.rowOf(record);
    const spell = row && this.#spells.get(row);
    if (!spell) return false;
    const entry = ledger.bySeq.get(record.seq);
    return lanes
      .claimsOf(consumer)
      .some(
        ({ madeAt, seqs }) => madeAt <= spell.until && seqs.some((seq) => ledger.bySeq.get(seq) === entry),
      );
  }

  /** Judges a wake as it reaches its receiver. What changed after the claim may have been missed. */
  checkOffer(consumer: ConsumerPlan, wake: WakePayload, claim: Claim): void {
    const { journal, workspace } = this.#world();
    const { id, attempt, records, prompt, contextError } = wake;
    if (consumer.per !== "issue" || claim.per !== "issue") return;
    if (contextError) journal.count("wake without a check");
    if (contextError) return;
    const rule = "nothing withdrawn starts a receiver";
    for (const record of records) {
      const row = workspace.rowOf(record);
      if (!row) continue;
      const { comment, issue, user } = row.notification;
      const lapse = lasted(this.#spells.get(row), claim) && this.#lapseOf(row);
      // Work that is taken up again goes on if the agent itself has closed the issue.
      const mayBeOwn =
        lapse === "a lapsed assignment" && attempt > 1 && issue?.history.some(({ actor }) => actor === user);
      journal.check(!lapse || mayBeOwn, rule, `${record.seq} is in ${id} despite ${lapse}`);
      if (!comment || (this.#editedAt.get(comment) ?? Infinity) >= claim.madeAt || this.#lapseOf(row))
        continue;
      journal.count("edited before a wake");
      journal.check(
        record.content.includes(comment.body) && prompt.includes(comment.body),
        rule,
        `${id} has the old text of ${record.seq}`,
      );
    }
    if (consumer.waitsForBlockers && attempt === 1) this.#checkNotBlocked(wake, claim);
  }

  /** Once all is settled. */
  countWithdrawn(consumer: ConsumerPlan): void {
    const { ledger, workspace, testimony, journal } = this.#world();
    for (const { record } of ledger.entries.values()) {
      const row = workspace.rowOf(record);
      const lapse = row && this.#lapseOf(row);
      if (
        lapse &&
        consumer.per === "issue" &&
        !testimony.takenIn(consumer.name, record) &&
        this.excuses(consumer.name, record)
      )
        journal.count(`withdrawn for ${lapse}`);
    }
  }

  #checkNotBlocked({ id, records }: WakePayload, claim: Claim): void {
    const { journal, workspace, ledger } = this.#world();
    const assignment = records.find(({ event }) => event === "assigned");
    const issue = assignment && workspace.rowOf(assignment)?.notification.issue;
    if (!issue || !this.#spells.has(issue)) return;
    journal.count("started after a blocker");
    const isMentioned = [...ledger.entries.values()].some(
      ({ record }) => record.event === "mentioned" && record.scope?.issue?.id === issue.id,
    );
    const isBlocked = lasted(this.#spells.get(issue), claim);
    journal.check(
      !isBlocked || isMentioned,
      "a blocked assignment waits",
      `${id} starts on ${issue.identifier}`,
    );
  }

  #noteSpell(of: Row | Issue, holds: boolean): void {
    const { elapsed } = this.#world().scheduler;
    const spell = this.#spells.get(of);
    if (holds === (spell?.until === Infinity)) return;
    if (holds) this.#spells.set(of, { since: elapsed, until: Infinity });
    else if (spell) spell.until = elapsed;
  }

  #lapseOf({ notification: { type, issue, comment, user } }: Row): Lapse | undefined {
    if (!issue) return undefined;
    if (issue.archivedAt) return "a deleted issue";
    if (comment && !this.#world().workspace.linear.comments.includes(comment)) return "a deleted comment";
    const isVoid = type === "issueAssignedToYou" && (isClosed(issue) || !belongsTo(user, issue));
    return isVoid ? "a lapsed assignment" : undefined;
  }
}
