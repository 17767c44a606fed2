import { type EventDraft, InboxError, type Source } from "@linear-inbox/core";
import { sendReply } from "@linear-inbox/outbox";
import { findRecord } from "@linear-inbox/store";
import type { MoveResult, ReactResult, ReplyResult } from "./api.js";
import { seqOf, shortText } from "./arguments.js";
import type { Host } from "./host.js";
import { nothingToPoll } from "./sync.js";

// Writes on request. Unlike feedback they are sent at once, and their caller gets any failure.

const KEYLESS_FIX =
  "A woken command has no key. To have its standard output posted, set feedback: [reply] in its wake. To let it call this itself, pass the key in wake.env.";

/** The source of that name, if it runs here. */
export function runningSource({ settings }: Host, name: string): Source {
  const source = settings.sources.find((one) => one.name === name);
  if (source) return source;
  const error = nothingToPoll(settings, name);
  if (error.code !== "config" || !process.env.LINEAR_INBOX_WAKE_ID) throw error;
  throw new InboxError(error.code, error.message, { fix: KEYLESS_FIX });
}

export async function eventAt(
  host: Host,
  seq: number,
): Promise<{ source: Source; record: EventDraft & { seq: number } }> {
  const record = await host.store.read((tx) => findRecord(tx, seqOf(seq)));
  if (!record)
    throw new InboxError("usage", `there is no record ${seq}`, {
      fix: "`linear-inbox history` lists those that are kept.",
    });
  const source = runningSource(host, record.source);
  if (record.event !== "notice") return { source, record };
  throw new InboxError("usage", `record ${seq} has no thread: it is a notice of the inbox's own`, {
    fix: "Give the seq of another record.",
  });
}

export function unable(source: Source, what: string): InboxError {
  return new InboxError("usage", `source ${source.name} cannot ${what}`, {
    fix: "Give a record of another source.",
  });
}

export async function reply(
  host: Host,
  seq: number,
  text: string,
  signal: AbortSignal,
): Promise<ReplyResult> {
  const { source, record } = await eventAt(host, seq);
  return {
    seq: record.seq,
    ...(await sendReply(
      host,
      { source, record, text: typeof text === "string" ? host.redact(text) : text },
      signal,
    )),
  };
}

export async function react(
  host: Host,
  seq: number,
  emoji: string,
  signal: AbortSignal,
): Promise<ReactResult> {
  const { source, record } = await eventAt(host, seq);
  const name = shortText(emoji, "the emoji");
  const sent = await host.callSource(source, signal, async (context) =>
    source.react?.(record, name, context),
  );
  if (!sent) throw unable(source, "react");
  return { seq: record.seq, created: sent.created };
}

export async function move(host: Host, seq: number, state: string, signal: AbortSignal): Promise<MoveResult> {
  const { source, record } = await eventAt(host, seq);
  const name = shortText(state, "the state");
  const sent = await host.callSource(source, signal, async (context) => source.move?.(record, name, context));
  if (!sent) throw unable(source, "move an issue");
  return { seq: record.seq, state: sent.state, moved: sent.moved };
}
