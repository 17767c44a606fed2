import type { InboxRecord } from "@linear-inbox/core";

export interface ReadResult<Data = unknown> {
  /** Oldest first. */
  records: InboxRecord<Data>[];
  /** What is unread after this call, so it counts `records` unless they were acknowledged. */
  unread: number;
  /** There are more than `unread`, which stops at 10,000. */
  unreadCapped: boolean;
  /** Records removed before this consumer acknowledged them. Its next acknowledgement resets the count. */
  missed: number;
  /**
   * How to acknowledge `records`. Absent if there are none, or they were acknowledged. `read --json` adds it as a
   * `command`.
   */
  ack?: { seq: number; consumer: string; source?: string };
}
