import { SECOND, type Source } from "@linear-inbox/core";
import {
  createSimulator,
  type FaultKind,
  type Issue,
  type Notification,
  type Simulator,
  type User,
} from "@linear-inbox/simulator";
import { linear } from "@linear-inbox/source-linear";
import type { Plan } from "./plan.js";
import type { World } from "./world.js";

export const OVERLAP_MS = 120 * SECOND;
export const SECOND_SOURCE = "linear:second";

/** A notification, and what the contract says must become of it. */
export interface Row {
  notification: Notification;
  source: string;
  key: string;
  wanted: boolean;
  /** Why a poll may miss it with no notice. An import must still find it. */
  excuse?: "before the baseline" | "later than the overlap" | undefined;
  /** Linear answered a read mark by saying that there is no such thing, which leaves nothing to mark. */
  denied?: boolean;
  trait?: "tie" | "late row" | "burst row" | undefined;
}

/** The simulated Linear, and the truth about what happened in it. */
export class Workspace {
  readonly linear: Simulator;
  /** By notification id. */
  readonly rows = new Map<string, Row>();
  readonly issues: Issue[];
  readonly users: Record<string, User>;
  /** What the latest request met. */
  fault: FaultKind | undefined;
  readonly #sources = new Map<string, Source>();
  readonly #world: () => World;
  #faults: (FaultKind | undefined)[] = [];
  #latest = 0;

  constructor(world: () => World, plan: Plan, seed: number, now: () => number) {
    this.#world = world;
    this.linear = createSimulator({ ...plan.linear, seed, now });
    const { addIssue, addProject, addUser, addKey, viewer } = this.linear;
    const project = addProject({ name: "Billing v2" });
    this.issues = [addIssue(), addIssue(), addIssue({ project }), addIssue({ project })];
    this.users = { linear: viewer, [SECOND_SOURCE]: addUser() };
    for (const [name, user] of Object.entries(this.users)) {
      const { batchSize, schedule } = plan;
      const types = ["assigned", "mentioned", "comments", "reactions"];
      const filters = { types, denyTeams: ["OPS"], denyActors: ["spam*"] };
      this.#sources.set(name, linear({ name, apiKey: addKey(user), batchSize, schedule, ...filters }));
    }
  }

  sourceOf(name: string): Source {
    const source = this.#sources.get(name);
    if (!source) throw new Error(`there is no source ${name}`);
    return source;
  }

  add(row: Omit<Row, "excuse">): void {
    const { journal, ledger } = this.#world();
    const { id, type, createdAt, visibleAt, issue } = row.notification;
    const excuse = ledger.hasCursor(row.source) ? undefined : "before the baseline";
    const added: Row = { ...row, excuse };
    this.rows.set(id, added);
    if (createdAt < this.#latest - OVERLAP_MS) added.excuse ??= "later than the overlap";
    const late = visibleAt > createdAt ? `, visible after ${visibleAt - createdAt}ms` : "";
    const fate = row.wanted ? (added.excuse ?? "wanted") : "unwanted";
    journal.say(`${row.source} gets ${type} ${id} on ${issue?.identifier} (${row.key}, ${fate}${late})`);
  }

  jumpClock(ms: number): void {
    this.#latest = Math.max(this.#latest, this.linear.now());
    this.linear.advance(ms);
    // A row that was late is hidden again, while the cursor may go by the time before the jump.
    for (const row of this.rows.values()) {
      const { createdAt, visibleAt } = row.notification;
      if (visibleAt > this.linear.now() && createdAt < this.#latest - OVERLAP_MS)
        row.excuse ??= "later than the overlap";
    }
  }

  /** What the coming requests meet, one each. */
  planFaults(faults: (FaultKind | undefined)[]): void {
    this.#faults = faults;
  }

  serve(...request: Parameters<typeof fetch>): Promise<Response> {
    const fault = this.#faults.shift();
    this.fault = fault;
    if (fault) {
      this.#world().journal.count(`api ${fault}`, "a request meets it");
      this.linear.fail(fault);
    }
    return this.linear.fetch(...request);
  }
}
