import { deleteEach, updateEach } from "@linear-inbox/store";

// Writes that are no longer wanted, or no longer need to wait.

const DUE_START = `seq in (select seq from deliveries where wake = @id) and wake = @id and kind = 'start' and done_at is null`;
export const cancelStarts = deleteEach("outbox", { id: "text" }, DUE_START);
export const releaseStarts = updateEach(
  "outbox",
  { id: "text" },
  { set: "retry_at = null", where: `${DUE_START} and tries = 0` },
);

export const deleteOlderStarts = deleteEach(
  "outbox",
  { consumer: "text", queue: "text", created_at: "int" },
  `queue = @queue and state = 'due' and kind = 'start' and consumer = @consumer and @created_at >=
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
