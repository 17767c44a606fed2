import {
  type EventDraft,
  InboxError,
  type Reply,
  type SentReply,
  type Source,
  type SourceContext,
} from "@linear-inbox/core";
import { noteActivity, retire, retirementOf, type Tx, textColumn } from "@linear-inbox/store";
import { formerNames } from "../sources/former-names.js";

export interface ReplyTo {
  source: Source;
  record: EventDraft;
  text: string;
}

/** `note` stores the thread that the reply started after all. */
type SendReply = (context: SourceContext) => Promise<{ sent: SentReply; note?(tx: Tx): Promise<void> }>;

async function noteThread({ db }: Tx, place: { source: string; key: string }, thread: string): Promise<void> {
  const root = JSON.stringify(thread);
  await db
    .insertInto("threads")
    .values({ ...place, root })
    .onConflict((conflict) => conflict.columns(["key", "source"]).doUpdateSet({ root }))
    .execute();
}

function replyOf(
  { source, record, text }: ReplyTo,
  thread?: string,
  formerName?: string,
): Reply | { error: unknown } {
  try {
    if (source.reply) return source.reply(record, text, thread, formerName);
    throw new InboxError("usage", `source ${source.name} cannot reply`, { fix: "Answer at the source." });
  } catch (error) {
    return { error };
  }
}

/**
 * Notes a reply before it is sent: the comment may reach a poll or a webhook before its own response reaches us, or
 * that may be lost. What the source throws is kept for the sending, so that it fails no other write of the transaction.
 */
export async function prepareReply(tx: Tx, answer: ReplyTo): Promise<SendReply> {
  const { name } = answer.source;
  const place = { source: name, key: textColumn(answer.record.key) };
  const known = await tx.db
    .selectFrom("threads")
    .select("root")
    .where((eb) => eb.and(place))
    .executeTakeFirst();
  const thread: string | undefined = known && JSON.parse(known.root);
  const fresh = replyOf(answer, thread);
  if ("error" in fresh) return () => Promise.reject(fresh.error);
  let reply = fresh;
  for (const formerName of await formerNames(tx, name)) {
    const earlier = replyOf(answer, thread, formerName);
    if ("key" in earlier && (await retirementOf(tx, name, earlier.key))) reply = earlier;
  }
  if (!known && reply.thread !== undefined) await noteThread(tx, place, reply.thread);
  await retire(tx, name, reply.key, "own_reply");
  await noteActivity(tx, name);
  tx.changed = true;
  return async (context) => {
    const { thread: started, ...sent } = await reply.send(context);
    const isNew = started !== undefined && started !== reply.thread;
    return isNew ? { sent, note: (later) => noteThread(later, place, started) } : { sent };
  };
}
