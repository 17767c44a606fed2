import {
  type EventDraft,
  InboxError,
  isoTime,
  parseLink,
  redactLink,
  type Source,
  type SourceContext,
} from "@linear-inbox/core";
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

/** Names an issue of which the inbox may hold no record any more. Only the host makes one. */
export class StandIn {
  readonly record: EventDraft & { seq: number; source: string };

  constructor({ id, identifier, source }: { id: string; identifier: string; source: string }) {
    const issue = { id, identifier };
    this.record = {
      seq: 0,
      source,
      key: identifier,
      event: "other",
      summary: identifier,
      content: "",
      createdAt: isoTime(0),
      actor: { id: "system", name: "system", kind: "system" },
      scope: { issue },
      data: { issue },
    };
  }
}

type Target = number | string | StandIn;

export async function eventAt(
  host: Host,
  target: Target,
  options: WriteOptions = {},
): Promise<{ source: Source; record: EventDraft & { seq: number } }> {
  if (target instanceof StandIn)
    return { source: runningSource(host, target.record.source), record: target.record };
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

/** `send` gives undefined if the source cannot do `what`. */
async function write<T>(
  host: Host,
  source: Source,
  what: string,
  { signal }: Options,
  send: (context: SourceContext) => Promise<T> | undefined,
): Promise<T> {
  const sent = await host.callSource(source, signal, async (context) => send(context), "answer");
  if (!sent) throw unable(source, what);
  return sent;
}

export async function reply(
  host: Host,
  target: Target,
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
  target: Target,
  emoji: string,
  options: Options,
): Promise<ReactResult> {
  const { source, record } = await eventAt(host, target, options);
  const name = shortText(emoji, "the emoji");
  const sent = await write(host, source, "react", options, (context) =>
    source.react?.(record, name, context),
  );
  return { seq: record.seq, created: sent.created };
}

export async function move(
  host: Host,
  target: Target,
  state: string,
  options: Options & MoveOptions,
): Promise<MoveResult> {
  const { source, record } = await eventAt(host, target, options);
  const name = shortText(state, "the state");
  const ifPossible = flagOf(options.ifPossible, "ifPossible");
  const sent = await write(host, source, "move an issue", options, (context) =>
    source.move?.(record, name, context, { ifPossible }),
  );
  return { seq: record.seq, state: sent.state, moved: sent.moved, ...(sent.skipped && { skipped: true }) };
}

export async function link(
  host: Host,
  target: Target,
  url: string,
  options: Options & LinkOptions,
): Promise<LinkResult> {
  const given = redactLink(parseLink(url, options.title), host.redact);
  const { source, record } = await eventAt(host, target, options);
  const sent = await write(host, source, "attach a link", options, (context) =>
    source.link?.(record, given, context),
  );
  return { seq: record.seq, created: sent.created };
}
