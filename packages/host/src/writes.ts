import { type EventDraft, InboxError, parseLink, redactLink, type Source } from "@linear-inbox/core";
import { sendReply } from "@linear-inbox/dispatcher";
import type {
  LinkOptions,
  LinkResult,
  MoveOptions,
  MoveResult,
  ReactResult,
  ReplyResult,
  WriteOptions,
} from "./api.js";
import { flagOf, shortText } from "./arguments.js";
import type { Host } from "./host.js";
import { nothingToPoll } from "./nothing-to-poll.js";
import { recordAt, recordOfIssue } from "./records.js";

// Writes on request. Unlike feedback they are sent at once, and their caller gets any failure.

type Options = WriteOptions & { signal: AbortSignal };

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
  target: number | string,
  options: WriteOptions = {},
): Promise<{ source: Source; record: EventDraft & { seq: number } }> {
  const record =
    typeof target === "string"
      ? await recordOfIssue(host, target, options)
      : await host.store.read((tx) => recordAt(tx, target));
  const source = runningSource(host, record.source);
  if (record.event !== "notice") return { source, record };
  throw new InboxError("usage", `record ${target} has no thread: it is a notice of the inbox's own`, {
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
  target: number | string,
  text: string,
  options: Options,
): Promise<ReplyResult> {
  const { source, record } = await eventAt(host, target, options);
  return {
    seq: record.seq,
    ...(await sendReply(
      host,
      { source, record, text: typeof text === "string" ? host.redact(text) : text },
      options.signal,
    )),
  };
}

export async function react(
  host: Host,
  target: number | string,
  emoji: string,
  options: Options,
): Promise<ReactResult> {
  const { source, record } = await eventAt(host, target, options);
  const name = shortText(emoji, "the emoji");
  const sent = await host.callSource(
    source,
    options.signal,
    async (context) => source.react?.(record, name, context),
    "answer",
  );
  if (!sent) throw unable(source, "react");
  return { seq: record.seq, created: sent.created };
}

export async function move(
  host: Host,
  target: number | string,
  state: string,
  options: Options & MoveOptions,
): Promise<MoveResult> {
  const { source, record } = await eventAt(host, target, options);
  const name = shortText(state, "the state");
  const ifPossible = flagOf(options.ifPossible, "ifPossible");
  const sent = await host.callSource(
    source,
    options.signal,
    async (context) => source.move?.(record, name, context, { ifPossible }),
    "answer",
  );
  if (!sent) throw unable(source, "move an issue");
  return { seq: record.seq, state: sent.state, moved: sent.moved, ...(sent.skipped && { skipped: true }) };
}

export async function link(
  host: Host,
  target: number | string,
  url: string,
  options: Options & LinkOptions,
): Promise<LinkResult> {
  const given = redactLink(parseLink(url, options.title), host.redact);
  const { source, record } = await eventAt(host, target, options);
  const sent = await host.callSource(
    source,
    options.signal,
    async (context) => source.link?.(record, given, context),
    "answer",
  );
  if (!sent) throw unable(source, "attach a link");
  return { seq: record.seq, created: sent.created };
}
