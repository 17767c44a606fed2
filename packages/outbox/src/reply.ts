import { type EventDraft, InboxError, type SentReply, type Source } from "@linear-inbox/core";
import { noteActivity, retire, type Tx, textColumn } from "@linear-inbox/store";
import type { Sender } from "./perform.js";

interface Answer {
  source: Source;
  record: EventDraft;
  text: string;
}

async function noteThread({ db }: Tx, place: { source: string; key: string }, thread: string): Promise<void> {
  const root = JSON.stringify(thread);
  await db
    .insertInto("threads")
    .values({ ...place, root })
    .onConflict((conflict) => conflict.columns(["key", "source"]).doUpdateSet({ root }))
    .execute();
}

/** Comments in the record's thread. The same record and text make one comment, and all its replies one thread. */
export async function sendReply(
  { store, callSource }: Sender,
  { source, record, text }: Answer,
  signal: AbortSignal,
): Promise<SentReply> {
  const place = { source: source.name, key: textColumn(record.key) };
  // Noted first: the comment may reach a poll or a webhook before its own response reaches us, or that may be lost.
  const reply = await store.write(async (tx) => {
    const known = await tx.db
      .selectFrom("threads")
      .select("root")
      .where((eb) => eb.and(place))
      .executeTakeFirst();
    const prepared = source.reply?.(record, text, known && JSON.parse(known.root));
    if (!prepared)
      throw new InboxError("usage", `source ${source.name} cannot reply`, { fix: "Answer at the source." });
    if (!known && prepared.thread !== undefined) await noteThread(tx, place, prepared.thread);
    await retire(tx, source.name, prepared.key, "own_reply");
    await noteActivity(tx, source.name);
    tx.changed = true;
    return prepared;
  });
  const { thread, ...sent } = await callSource(source, signal, (context) => reply.send(context));
  if (thread !== undefined && thread !== reply.thread)
    await store.write((tx) => noteThread(tx, place, thread));
  return sent;
}
