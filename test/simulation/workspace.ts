import { SECOND, type Source, type StopKind } from "@linear-inbox/core";
import {
  createSimulator,
  type FaultKind,
  type Issue,
  type Notification,
  type Simulator,
  type Team,
  type User,
} from "@linear-inbox/simulator";
import { linear } from "@linear-inbox/source-linear";
import { idOf } from "./ledger.js";
import type { Plan } from "./plan.js";
import { belongsTo, isClosed } from "./requests.js";
import { wasClosedBy } from "./watching.js";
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
  excuse?: "before the baseline" | "later than the overlap" | "given up with a warning" | undefined;
  /** Linear answered a read mark by saying that there is no such thing, which leaves nothing to mark. */
  denied?: boolean;
  /** Set if it may be a stop. `hasHeld` is whether a poll can have found it true. */
  stop?: { kind: StopKind; hasHeld: boolean } | undefined;
  /** A poll can have found that this assignment or stop was undone. */
  lapsed?: boolean;
  /** How many requests had met a fault when it came. */
  faultsBefore: number;
  trait?: "tie" | "late row" | "burst row" | undefined;
}

const STOP_KINDS: Record<string, StopKind> = {
  issueUnassignedFromYou: "unassigned",
  issueStatusChanged: "closed",
};

/** The simulated Linear, and the truth about what happened in it. */
export class Workspace {
  readonly linear: Simulator;
  /** By notification id. */
  readonly rows = new Map<string, Row>();
  readonly issues: Issue[];
  readonly otherTeam: Team;
  readonly users: Record<string, User>;
  /** When each entry of a history was made, by the scheduler. */
  readonly changedAt = new Map<unknown, number>();
  /** What the latest request met. */
  fault: FaultKind | undefined;
  faultsMet = 0;
  /** By source and key, the first of each. */
  readonly #byKey = new Map<string, Row>();
  readonly #sources = new Map<string, Source>();
  readonly #world: () => World;
  #faults: (FaultKind | undefined)[] = [];
  #latest = 0;

  constructor(world: () => World, plan: Plan, seed: number, now: () => number) {
    this.#world = world;
    this.linear = createSimulator({ ...plan.linear, seed, now });
    const { addIssue, addProject, addUser, addKey, viewer } = this.linear;
    const project = addProject({ name: "Billing v2" });
    this.issues = [
      addIssue(),
      addIssue({ priority: 1 }),
      addIssue({ project, priority: 3 }),
      addIssue({ project }),
    ];
    this.otherTeam = this.linear.addTeam({ key: "DES" });
    this.users = { linear: viewer, [SECOND_SOURCE]: addUser() };
    // So that comments are often addressed to the agent from the start.
    for (const issue of this.issues.slice(1, 3)) issue.assignee = viewer;
    for (const [name, user] of Object.entries(this.users)) {
      const { batchSize, schedule } = plan;
      const types = ["assigned", "mentioned", "comments", "reactions"];
      const filters = { types, denyTeams: ["OPS"], denyActors: ["spam*"] };
      // Some histories have no audit, which would make up for a poll that loses rows.
      const audit = ([false, "1m", "1h"] as const)[seed % 3];
      this.#sources.set(
        name,
        linear({ name, apiKey: addKey(user), batchSize, schedule, audit, maxGap: "25h", ...filters }),
      );
    }
  }

  sourceOf(name: string): Source {
    const source = this.#sources.get(name);
    if (!source) throw new Error(`there is no source ${name}`);
    return source;
  }

  rowOf(record: { source: string; key: string }): Row | undefined {
    return this.#byKey.get(idOf(record));
  }

  /** Those that have had a notification. */
  notifiedIssues(): Issue[] {
    return [...new Set([...this.rows.values()].flatMap(({ notification }) => notification.issue ?? []))];
  }

  noteWarning(text: string): void {
    const row = this.rows.get(/notification (\S+), which may have been a stop/.exec(text)?.[1] ?? "");
    if (row) row.excuse ??= "given up with a warning";
  }

  add(row: Omit<Row, "excuse" | "faultsBefore">): void {
    const { journal, ledger } = this.#world();
    const { id, type, createdAt, visibleAt, issue } = row.notification;
    const excuse = ledger.isBeforeBaseline(row.source, createdAt) ? "before the baseline" : undefined;
    const kind = STOP_KINDS[type];
    const added: Row = {
      stop: kind && { kind, hasHeld: false },
      ...row,
      excuse,
      faultsBefore: this.faultsMet,
    };
    this.rows.set(id, added);
    if (!this.rowOf(row)) this.#byKey.set(idOf(row), added);
    if (issue) this.noteChange(issue);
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
    // One source's answers notify the other's user, and the two would never stop talking.
    for (const echo of this.linear.notifications.filter(({ id }) => !this.rows.has(id)))
      this.linear.remove(echo);
    const fault = this.#faults.shift();
    this.fault = fault;
    if (fault) {
      this.#world().journal.count(`api ${fault}`, "a request meets it");
      this.faultsMet++;
      this.linear.fail(fault);
      if (fault === "entity-missing") this.#noteDenial(String(request[1]?.body));
    }
    return this.linear.fetch(...request);
  }

  /** Asked for just this issue, Linear says that there is none. */
  #noteDenial(request: string): void {
    if (!request.includes("IssueExists")) return;
    for (const row of this.rows.values())
      if (request.includes(`"${row.notification.issue?.id}"`)) this.#world().standing.noteDenial(row);
  }

  /** A poll judges an assignment or a stop by the issue as it then stands. Call it after each change. */
  noteChange(issue: Issue): void {
    const { ledger, requests, standing, scheduler } = this.#world();
    const change = issue.history.at(-1);
    if (!this.changedAt.has(change)) this.changedAt.set(change, scheduler.elapsed);
    for (const row of this.rows.values()) {
      const { notification, source, stop } = row;
      if (notification.issue !== issue) continue;
      standing.note(row);
      if (ledger.entries.has(idOf(row))) continue;
      requests.note(row);
      const isOwn = belongsTo(this.users[source], issue);
      if (notification.type === "issueAssignedToYou") row.lapsed ||= isClosed(issue) || !isOwn;
      if (!stop || stop.kind === "comment") continue;
      if (stop.kind === "closed" ? isClosed(issue) : !isOwn) stop.hasHeld = true;
      else row.lapsed = true;
      if (stop.kind === "closed" && wasClosedBy(this.users[source], issue)) row.lapsed = true;
    }
  }
}
