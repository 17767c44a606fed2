import { InboxError } from "@linear-inbox/core";
import { findRecord, noteActivity, retire } from "@linear-inbox/store";
import type { ReplyResult } from "./api.js";
import { seqOf } from "./arguments.js";
import type { Host } from "./host.js";
import { nothingToPoll } from "./sync.js";

export async function reply(
  host: Host,
  seq: number,
  text: string,
  signal: AbortSignal,
): Promise<ReplyResult> {
  const { store, runtime, settings } = host;
  const record = await store.read((tx) => findRecord(tx, seqOf(seq)));
  if (!record) {
    throw new InboxError("usage", `there is no record ${seq}`, {
      fix: "`linear-inbox history` lists those that are kept.",
    });
  }
  const source = settings.sources.find(({ name }) => name === record.source);
  if (!source) throw nothingToPoll(settings, record.source);
  if (record.event === "notice" || !source.reply) {
    const why =
      record.event === "notice" ? "it is a notice of the inbox's own" : `source ${source.name} cannot reply`;
    throw new InboxError("usage", `record ${seq} has no thread: ${why}`, {
      fix: "Give the seq of another record.",
    });
  }

  const { key, send } = source.reply(record, text);
  // Noted first: the comment may reach a poll or a webhook before its own response reaches us.
  await store.write(async (tx) => {
    await retire(tx, source.name, key, "own_reply");
    await noteActivity(tx, source.name);
    tx.changed = true;
  });
  return { seq: record.seq, ...(await send({ ...runtime, signal, onQuota() {} })) };
}
