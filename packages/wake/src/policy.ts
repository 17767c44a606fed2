import type { InboxRecord } from "@linear-inbox/core";

export interface WakeRules {
  following: boolean;
  coalesceMs: number;
  maxRecords: number;
  /** A wake takes no further record once their JSON is this long. */
  maxLength: number;
  timeoutMs: number;
  /** 1 unless uncertain wakes are retried. */
  maxAttempts: number;
  /** 0 for no limit. */
  maxPerIssue: number;
  graceMs: number;
}

/** How one consumer differs from a plain reader of everything. */
export interface Policy {
  consumer: string;
  /** Why the record is not for this consumer, if it is not. */
  passOver(record: InboxRecord): string | undefined;
  marksRead(record: InboxRecord): boolean;
  wake: WakeRules | undefined;
}

export type WakingPolicy = Policy & { wake: WakeRules };
