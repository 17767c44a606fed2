import type { WakePayload } from "@linear-inbox/core";
import { MARK, markOf } from "./mark.js";

/** What a command's environment says of its wake. */
export function wakeVariables({ id, consumer, attempt, lane, records }: WakePayload): NodeJS.ProcessEnv {
  return {
    LINEAR_INBOX_WAKE_ID: id,
    LINEAR_INBOX_CONSUMER: consumer,
    LINEAR_INBOX_ATTEMPT: String(attempt),
    LINEAR_INBOX_ISSUE: lane.issue,
    LINEAR_INBOX_SEQ: String(records.at(-1)?.seq),
    LINEAR_INBOX_SESSION: lane.session,
    LINEAR_INBOX_TURN: String(lane.turn),
    [MARK]: markOf({ id, attempt }),
  };
}
