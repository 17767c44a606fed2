import type { InboxRecord } from "@linear-inbox/core";

export interface ReadResult<Data = unknown> {
  /** Oldest first. */
  records: InboxRecord<Data>[];
  /** What is unread after this call, so it counts `records` unless they were acknowledged. */
  unread: number;
  unreadCapped: boolean;
  /** Records removed before this consumer acknowledged them. */
  missed: number;
  /** How to acknowledge `records`. Absent if there are none, or they were acknowledged. */
  ack?: { seq: number; consumer: string; source?: string };
}
