import { DAY, InboxError, MINUTE, SECOND, toFault } from "@linear-inbox/core";
import { type Tx, updateEach } from "@linear-inbox/store";
import { commentKey, GIVE_UP_TRIES } from "./add.js";
import type { Taken } from "./take.js";

// What becomes of a write that was tried.

const FIRST_RETRY_MS = 5 * SECOND;
const MAX_RETRY_MS = 15 * MINUTE;

const markSent = updateEach(
  "outbox",
  { id: "int", revision: "int", now: "int" },
  {
    set: `state = case when revision = @revision then 'sent' else state end, done_at = @now,
      sending_until = null, error = null`,
    where: "id = @id",
  },
);

/** `url` is that of a comment. The other threads that its wake answers then get a link to it. */
export async function noteSent(tx: Tx, write: Taken, url: string | undefined): Promise<void> {
  await markSent(
    tx,
    write.settles.map(({ id, revision }) => ({ id, revision, now: tx.now })),
  );
  const { wake, key, queue } = write;
  if (!url || wake === null || key !== commentKey("reply", wake)) return;
  await tx.db
    .updateTable("outbox")
    .set({ payload: JSON.stringify(`The answer is in another thread: ${url}`) })
    .where((eb) => eb.and({ queue, state: "due", kind: "reply", wake }))
    // One that was tried may have been posted, and another text would make a second comment.
    .where("sending_until", "is", null)
    .execute();
}

/** Leaves a write whose sending was cut short due at once. */
export async function noteAborted({ db, now }: Tx, { id }: Taken): Promise<void> {
  await db
    .updateTable("outbox")
    .set({ sending_until: now, retry_at: null })
    .where((eb) => eb.and({ id, state: "due" }))
    .execute();
}

/** Returns how long until it is tried again, or undefined if it is refused. */
export async function noteFailed({ db, now }: Tx, write: Taken, error: unknown): Promise<number | undefined> {
  const known = error instanceof InboxError ? error : undefined;
  // One that has failed for a day steps aside, so that its issue's later ones can go.
  const isHopeless =
    known?.permanent ||
    known?.code === "usage" ||
    (write.tries >= GIVE_UP_TRIES && now - write.created_at > DAY);
  // A read mark holds up nothing, and is as good late as early.
  const isRefused = isHopeless && write.kind !== "read";
  const waitMs = Math.max(
    Math.min(FIRST_RETRY_MS * 2 ** write.tries, MAX_RETRY_MS),
    Math.min(known?.retryAfterMs ?? 0, DAY),
  );
  await db
    .updateTable("outbox")
    .set({
      state: isRefused ? "refused" : "due",
      done_at: isRefused ? now : null,
      tries: write.tries + 1,
      retry_at: now + waitMs,
      sending_until: now,
      error: JSON.stringify(toFault(error, "api")),
    })
    .where((eb) => eb.and({ id: write.id, state: "due" }))
    .execute();
  return isRefused ? undefined : waitMs;
}
