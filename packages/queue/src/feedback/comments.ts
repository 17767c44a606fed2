import { cutAnswer, type InboxRecord } from "@linear-inbox/core";
import { loadRecords, selectEach, type Tx, textColumn } from "@linear-inbox/store";
import { commentKey, type NewWrite, queueWrites } from "../outbox/add.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Said } from "../wakes/receipt.js";
import { deliveriesIn, type Wake } from "../wakes/wake.js";
import { isRequest, onePerThread, subjectOf } from "./requests.js";
import { wants, writeAbout } from "./write.js";

// The comments that a wake ends with.

const MAX_REPLY_LENGTH = 49_000;
const NO_ANSWER = "The agent has finished, and gave no answer.";
const FINISHED = "The agent has finished.";
const FAILURE_TEXTS = {
  uncertain: "The agent's work on this ended early, and may be incomplete.",
  stopped: "The agent's work on this was stopped.",
};

interface Change {
  before: Wake;
  after: Wake;
  said?: Said | undefined;
}

/** A reply with no `text` is an empty answer. */
interface Comment {
  kind: "reply" | "failure";
  text: string | undefined;
}

/** While a retry is to come, the work has not ended. */
function endingOf({ state, attempt, maxAttempts }: Wake): keyof typeof FAILURE_TEXTS | undefined {
  return state === "stopped" || (state === "uncertain" && attempt >= maxAttempts) ? state : undefined;
}

function commentOn({ before, after, said }: Change): Comment | undefined {
  const { state } = after;
  if (state === "consumed") {
    if (said?.state !== "consumed") return undefined;
    const text = cutAnswer(said.reply?.trim() ?? "", MAX_REPLY_LENGTH) || undefined;
    return text || before.state !== state ? { kind: "reply", text } : undefined;
  }
  const ending = endingOf(after);
  if (!ending || ending === endingOf(before)) return undefined;
  const own = ending === "uncertain" && said?.state === "uncertain" ? said.comment : undefined;
  return { kind: "failure", text: own ?? FAILURE_TEXTS[ending] };
}

/** The newest request of each thread, newest first. If nobody asked, the newest event stands for them. */
function askersOf(records: readonly InboxRecord[]): InboxRecord[] {
  const events = records.filter(({ event }) => event !== "notice").sort((a, b) => b.seq - a.seq);
  const requests = events.filter(isRequest);
  return requests.length > 0 ? onePerThread(requests) : events.slice(0, 1);
}

interface Post {
  record: InboxRecord;
  text: string;
}

const selectThread = selectEach<{ notes: number }>()(
  { source: "text", key: "text", seq: "int" },
  `select (select count(*) from outbox where seq = @seq and kind = 'failure') as notes
   from threads where key = @key and source = @source`,
);

/**
 * An assignment must not end in silence. If the agent replied to it by itself, it has a thread.
 * A thread that has a note of ours does not show whether the agent did, and must not end on that note.
 */
async function closingNote(tx: Tx, records: readonly InboxRecord[]): Promise<Post[]> {
  const record = records.findLast(({ event }) => event === "assigned");
  if (!record) return [];
  const { source, seq } = record;
  const [thread] = await selectThread(tx, [{ source, seq, key: textColumn(record.key) }]);
  if (!thread) return [{ record, text: NO_ANSWER }];
  return thread.notes > 0 ? [{ record, text: FINISHED }] : [];
}

async function postsOf(tx: Tx, { kind, text }: Comment, records: readonly InboxRecord[]): Promise<Post[]> {
  if (text === undefined) return closingNote(tx, records);
  const askers = askersOf(records);
  const [newest] = askers;
  // A wake that was offered before `reply` was set may hold several issues.
  return askers
    .filter((record) => kind === "failure" || (newest && subjectOf(record) === subjectOf(newest)))
    .map((record) => ({ record, text }));
}

/** Call it while the wakes still have their deliveries. */
export async function queueComments(tx: Tx, changes: readonly Change[]): Promise<void> {
  const subscriptions = await subscriptionsOf(tx);
  const comments = changes.flatMap((change) => {
    const comment = commentOn(change);
    return comment && wants(subscriptions, change.after.consumer, comment.kind)
      ? { ...change, ...comment }
      : [];
  });
  const rows = await deliveriesIn(
    tx,
    comments.map(({ after }) => after),
  );
  const recordsAt = await loadRecords(
    tx,
    rows.map(({ seq }) => seq),
  );
  const writes: NewWrite[] = [];
  for (const comment of comments) {
    const {
      kind,
      after: { id, consumer },
    } = comment;
    const records = recordsAt(rows.flatMap(({ wake, seq }) => (wake === id ? seq : [])));
    for (const [at, { record, text }] of (await postsOf(tx, comment, records)).entries()) {
      const key = commentKey(kind, id) + (at === 0 ? "" : `/${record.seq}`);
      writes.push({ ...writeAbout(consumer, record), kind, text, wake: id, key });
    }
  }
  await queueWrites(tx, writes);
}
