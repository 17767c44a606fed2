import { deleteEach, updateEach } from "@linear-inbox/store";
import { MOVES } from "./kinds.js";

// Writes that are no longer wanted, or no longer need to wait.

const DUE_START = `seq in (select seq from deliveries where wake = @id) and wake = @id and kind = 'start' and done_at is null`;
export const cancelStarts = deleteEach("outbox", { id: "text" }, DUE_START);
export const releaseStarts = updateEach(
  "outbox",
  { id: "text" },
  { set: "retry_at = null", where: `${DUE_START} and tries = 0` },
);

const UNSENT_MOVE = `state in ('due', 'refused') and source = @source and queue = @queue and kind in ${MOVES}`;

/** For a move that has been made. One from before it would undo it. */
export const dropEarlierMoves = deleteEach(
  "outbox",
  { source: "text", queue: "text", id: "int" },
  `${UNSENT_MOVE} and id < @id`,
);

export const deleteStoppedMoves = deleteEach(
  "outbox",
  { consumer: "text", source: "text", queue: "text", created_at: "int" },
  `${UNSENT_MOVE} and consumer = @consumer and @created_at >=
     (select coalesce(created_at, 0) from deliveries where deliveries.seq = outbox.seq and deliveries.consumer = outbox.consumer)`,
);

export const cancelMarks = deleteEach(
  "outbox",
  { seq: "int", consumer: "text" },
  "seq = @seq and kind = 'read' and consumer = @consumer",
);

/** All that is still due about a record that no longer stands. */
export const cancelFeedback = deleteEach(
  "outbox",
  { seq: "int", consumer: "text" },
  "seq = @seq and consumer = @consumer and done_at is null",
);
