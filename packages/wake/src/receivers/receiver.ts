import type { InboxRecord } from "@linear-inbox/core";
import type { Receipt } from "../receipt.js";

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

/** It ends soon after `signal` aborts. A throw counts as `uncertain`. */
export type Receiver = (payload: WakePayload, signal: AbortSignal) => Promise<Receipt>;
