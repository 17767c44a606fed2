import type { IssueContext } from "./issue-context.js";
import type { InboxRecord, RecordEvent } from "./record.js";
import type { WakeState } from "./reports.js";

// A consumer's settings once they are checked and have their defaults.

/** A record must pass every list that is not empty. All but `events` hold globs. A notice always passes. */
export interface Match {
  events?: readonly RecordEvent[] | undefined;
  /** Ids, names, handles or e-mail addresses. */
  actors?: readonly string[] | undefined;
  /** Keys, names or ids. */
  teams?: readonly string[] | undefined;
  /** Names or ids. */
  projects?: readonly string[] | undefined;
  sources?: readonly string[] | undefined;
  /** Names or ids of the issue's labels. One is enough. */
  labels?: readonly string[] | undefined;
  /** The source's own types, in `data.type`. */
  types?: readonly string[] | undefined;
}

export interface Routes {
  default: string;
  /** From a project's id, or a glob of its name, to its lead. The first that matches wins. */
  projects: readonly (readonly [glob: string, lead: string])[];
  /** The same for an issue's labels, which are tried first. */
  labels: Routes["projects"];
  /** The same for teams, which are tried last. */
  teams: Routes["projects"];
  fallbackAfterMs: number;
}

export const STOP_KINDS = ["unassigned", "closed", "comment"] as const;
export type StopKind = (typeof STOP_KINDS)[number];

export interface LaneRules {
  per: "consumer" | "issue" | "source";
  /** The most open wakes of the consumer, over all processes. */
  concurrency: number;
  order: "oldest" | "priority";
  stopOn: readonly StopKind[];
}

export const FEEDBACK = ["seen", "start", "reply", "failure"] as const;
export type Feedback = (typeof FEEDBACK)[number];

/** What ended an attempt through no fault of its receiver. */
export type Cut = "shutdown" | "crash" | "interrupted";

export interface WakeRules {
  when: "addressed" | "always";
  waitsForBlockers: boolean;
  /** How often a wake is taken up again after a crash. Undefined if no cut wake is. */
  resumes: number | undefined;
  /** Whether a new request cuts in on the work at hand. */
  interrupts: boolean;
  context: boolean;
  feedback: readonly Feedback[];
  lanes: LaneRules;
  /** An absolute path. */
  workdir: string | undefined;
  /** 0 for never. */
  pauseAfter: number;
  following: boolean;
  coalesceMs: number;
  maxRecords: number;
  timeoutMs: number;
  /** 1 unless uncertain wakes are retried. */
  maxAttempts: number;
  /** 0 for no limit. */
  maxPerIssue: number;
  graceMs: number;
}

/** The unit of order. It has at most one receiver at work. */
export interface WakeLane {
  /** Names the lane. It stays when the issue moves to another team, and changes when the source is renamed. */
  key: string;
  /** Counts the lane's taken wakes from 1. A retry keeps its turn. */
  turn: number;
  /** A UUID that the lane keeps, to name a conversation. A lane that was idle for 90 days gets a new one. */
  session: string;
  /** The identifier of the issue, if the wake is about just one. */
  issue?: string;
  /** The lane's folder, with `workdir`. It is named like `ENG-1-3fa9c2d1`, and keeps that name when the issue moves. */
  dir?: string;
  /** The state of the lane's last taken wake. */
  previous?: WakeState;
}

/**
 * Word to whoever holds a `delivered` wake that its work must end. A URL gets it as a signed POST, with an empty
 * `records` and a one-line `prompt`, every 10 s until it answers 2xx. Its `webhook-id` is the wake's id and `_stop`.
 */
export interface WakeStop {
  type: "stop";
  /** The wake's. */
  id: string;
  consumer: string;
  lane: Pick<WakeLane, "key" | "issue">;
  reason: string;
}

/** The lane is free for its next wake once this has resolved. */
export type StopHandler = (stop: WakeStop) => unknown;

/** Word that a lane has ended, so that what was kept for it can go. A later request starts it again. */
export interface LaneEnd {
  consumer: string;
  lane: Pick<WakeLane, "key" | "issue" | "dir">;
  /** Its issue is closed or deleted, or it has had no record for 90 days. */
  reason: "closed" | "idle";
}

/** No wake of the lane runs meanwhile. It has a minute, and if it throws it is called again later. */
export type LaneEndHandler = (end: LaneEnd, context: { signal: AbortSignal }) => unknown;

/** What a receiver is given. */
export interface WakePayload<Data = unknown> {
  /** Such as `wake_1a2b3c4d5e6f7a8b`. The same on every attempt. */
  id: string;
  consumer: string;
  /** Counts from 1. */
  attempt: number;
  /**
   * Why the last attempt was cut short, if this one takes up its work. `interrupted` means that a new request cut in.
   */
  resumed?: Cut;
  lane: WakeLane;
  /** Oldest first. */
  records: InboxRecord<Data>[];
  /** The issue of the newest record that has one, as it stands now. Only with `context`. */
  context?: IssueContext;
  /** Why the wake has no `context`, though it should. */
  contextError?: string;
  /** The operator's own text. */
  instructions?: string;
  /** All of the above as text for a model. What other people wrote is fenced as untrusted. */
  prompt: string;
}

/**
 * Returning means `consumed` and throwing `uncertain`. Return `{ receipt: "delivered" }` to acknowledge
 * by id later, or `{ receipt: "unavailable" }` if it certainly did nothing. Return a `WakeResult` to answer, to
 * attach links to the issue, or to move it.
 */
export type WakeHandler<Data = unknown> = (
  wake: WakePayload<Data>,
  context: { signal: AbortSignal },
) => unknown;

export interface HttpTarget {
  url: string;
  /** In the Standard Webhooks form: `whsec_` and then base64. */
  secret: string;
}
