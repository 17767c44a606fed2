import type { SentReply } from "@linear-inbox/core";
import { prepareReply, type ReplyTo } from "@linear-inbox/queue";
import type { Sender } from "./sender.js";

/** Comments in the record's thread. The same record and text make one comment, and all its replies one thread. */
export async function sendReply(
  { store, callSource }: Sender,
  answer: ReplyTo,
  signal: AbortSignal,
): Promise<SentReply> {
  const send = await store.write((tx) => prepareReply(tx, answer));
  const { sent, note } = await callSource(answer.source, signal, send, "answer");
  if (note) await store.write(note);
  return sent;
}
