import type { InboxRecord } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import type { Comment, Issue, User } from "@linear-inbox/simulator";
import type { ConsumerPlan } from "./plan.js";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

export const isClosed = ({ state }: Issue): boolean => state.type === "completed";

export function belongsTo(user: User | undefined, { assignee, delegate }: Issue): boolean {
  return [assignee, delegate].some((one) => one?.id === user?.id);
}

/** What is addressed to the agent, by Linear's comments and issues. A poll may see them at any time until it stores the record. */
export class Requests {
  readonly #world: () => World;
  /** What a poll can have found. */
  readonly #findings = new Map<Row, Set<boolean>>();

  constructor(world: () => World) {
    this.#world = world;
  }

  /** Call it after each change, for the rows that are not stored yet. */
  note(row: Row): void {
    this.#findings.set(row, new Set([...(this.#findings.get(row) ?? []), ...this.#findingsNow(row)]));
  }

  /** Where a poll can have found both, the inbox's word is taken. */
  isRequest(record: InboxRecord): boolean {
    if (record.event === "assigned" || record.event === "mentioned") return true;
    const row = this.#world().workspace.rowOf(record);
    if (!row || (record.event !== "commented" && record.event !== "replied")) return false;
    this.note(row);
    const findings = this.#findings.get(row);
    return findings?.size === 1 ? findings.has(true) : !record.aside;
  }

  checkOffer({ when }: ConsumerPlan, { id, records }: WakePayload): void {
    const { journal, ledger } = this.#world();
    if (when === "always") return;
    for (const { seq, event } of records) {
      const isAsked = ledger.bySeq.get(seq)?.record.isRequest;
      journal.check(isAsked, "only when addressed", `${seq} is in ${id}, and asks for nothing`);
      if (event === "commented" || event === "replied") journal.count(`addressed and ${event}`);
    }
  }

  #findingsNow({ notification: { comment, issue, user }, faultsBefore }: Row): boolean[] {
    if (!comment || !issue) return [];
    const { linear, faultsMet } = this.#world().workspace;
    const { comments } = linear;
    const mentions = ({ body }: Comment): boolean => body.includes(`@${user.displayName} `);
    // A comment that mentions the agent comes with a mention, which may be stored later.
    if (!comments.includes(comment) || mentions(comment)) return [true, false];
    if (comment.body.startsWith("@")) return [false];
    const root = comment.parent;
    const isOwnWork = !isClosed(issue) && belongsTo(user, issue);
    if (!root) return [isOwnWork];
    const thread = comments.filter((one) => (one.parent ?? one) === root);
    const parts = thread.filter((one) => one.user === user || mentions(one));
    if (parts.some((one) => one === root || one.createdAt <= comment.createdAt)) return [true];
    // A reply may add to a request. If its thread cannot be read, it is taken for one.
    const addsToRequest = isOwnWork && !root.body.startsWith("@");
    return addsToRequest || !thread.includes(root) || faultsMet > faultsBefore ? [true, false] : [false];
  }
}
