import type { InboxRecord, RecordEvent } from "./record.js";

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
}

export interface Routes {
  default: string;
  /** From a project's id, or a glob of its name, to its lead. The first that matches wins. */
  projects: readonly (readonly [glob: string, lead: string])[];
  fallbackAfterMs: number;
}

export interface WakeRules {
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

/** What a receiver is given. */
export interface WakePayload<Data = unknown> {
  /** The same on every attempt. */
  id: string;
  consumer: string;
  attempt: number;
  /** Oldest first. */
  records: InboxRecord<Data>[];
  /** The records as text for a model, fenced as untrusted. */
  prompt: string;
}

/**
 * Returning means `consumed` and throwing `uncertain`. Return `{ receipt: "delivered" }` to acknowledge
 * by id later, or `{ receipt: "unavailable" }` if it certainly did nothing.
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
