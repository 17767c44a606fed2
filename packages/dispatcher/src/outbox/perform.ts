import {
  COMMENT_KINDS,
  type Fault,
  InboxError,
  type Source,
  type SourceContext,
  toFault,
  WRITE_NAMES,
} from "@linear-inbox/core";
import {
  dropEarlierMoves,
  findRecord,
  linkOfText,
  noteAborted,
  noteFailed,
  noteSent,
  type Purpose,
  prepareReply,
  requeueSetAside,
  type Taken,
  type Tx,
  takeWrites,
  type Write,
} from "@linear-inbox/queue";
import type { Sender } from "./sender.js";

const SEEN = "👀";

/** What a write has to note once it is made. */
interface Made {
  url?: string | undefined;
  note?(tx: Tx): Promise<unknown>;
}
type Send = (context: SourceContext) => Promise<Made>;

/** A write that failed, and is to be tried again after `waitMs`. */
export interface Setback {
  code: Fault["code"];
  waitMs: number;
}

/** Each kind is safe to repeat, and a source without the ability is passed over. */
async function prepare(tx: Tx, source: Source, write: Taken): Promise<Send> {
  const { kind, seq, payload } = write;
  const text: string = JSON.parse(payload ?? '""');
  const record = await findRecord(tx, seq);
  if (!record || record.event === "notice" || write.isOutdated) return async () => ({});
  if (COMMENT_KINDS.includes(kind)) {
    const send = await prepareReply(tx, { source, record, text });
    return (context) => send(context).then(({ sent, note }) => ({ url: sent.url, ...(note && { note }) }));
  }
  if (kind === "move") {
    return async (context) => {
      const sent = await source.move?.(record, text, context, { ifPossible: true });
      return sent && !sent.skipped ? { note: (later) => dropEarlierMoves(later, [write]) } : {};
    };
  }
  return async (context) => {
    if (kind === "read") await source.markRead?.(record, context);
    else if (kind === "link") await source.link?.(record, linkOfText(text), context);
    else if (kind === "start") await source.start?.(record, context);
    else {
      await source.react?.(record, SEEN, context, { ignoresResult: true }).catch((error: unknown) => {
        // Such as a mention in a project's description, which has nothing to react to.
        if (!(error instanceof InboxError) || error.code !== "usage") throw error;
      });
    }
    return {};
  };
}

/** Makes writes side by side and with one context, so that their source can put them in one request. */
export async function perform(
  { store, runtime, callSource }: Sender,
  { source, purpose, writes }: { source: Source; purpose: Purpose; writes: readonly Write[] },
  signal: AbortSignal,
): Promise<Setback[]> {
  const ready = await store.write(async (tx) => {
    const all: { write: Taken; send: Send }[] = [];
    for (const write of await takeWrites(tx, writes))
      all.push({ write, send: await prepare(tx, source, write) });
    return all;
  });
  if (ready.length === 0) return [];
  const sendAll = (context: SourceContext): Promise<PromiseSettledResult<Made>[]> =>
    Promise.allSettled(ready.map(({ send }) => send(context)));
  const results = await callSource(source, signal, sendAll, purpose).catch((reason: unknown) =>
    ready.map((): PromiseRejectedResult => ({ status: "rejected", reason })),
  );

  const failures = await store.write(async (tx) => {
    const failed: { write: Taken; fault: Fault; waitMs: number | undefined }[] = [];
    // A key that may comment now may have lacked that scope before.
    if (purpose === "answer" && results.some(({ status }) => status === "fulfilled"))
      await requeueSetAside(tx, source.name, "key", COMMENT_KINDS);
    for (const [at, { write }] of ready.entries()) {
      const result = results[at];
      if (result?.status === "fulfilled") {
        await result.value.note?.(tx);
        await noteSent(tx, write, result.value.url);
      } else if (signal.aborted) await noteAborted(tx, write);
      else {
        const waitMs = await noteFailed(tx, write, result?.reason);
        failed.push({ write, fault: toFault(result?.reason, "api"), waitMs });
      }
    }
    return failed;
  });

  for (const cause of new Set(failures.map(({ fault }) => fault.message))) {
    const [first, ...others] = failures.filter(({ fault }) => fault.message === cause);
    if (!first) continue;
    const { write, fault, waitMs } = first;
    const what = `the ${WRITE_NAMES[write.kind]} for record ${write.seq}${others.length > 0 ? `, with ${others.length} more,` : ""}`;
    const state = waitMs === undefined ? "was refused" : "is not sent yet";
    runtime.logger.warn(`${source.name}: ${what} ${state}: ${cause}. ${fault.fix ?? ""}`.trim());
  }
  return failures.flatMap(({ fault: { code }, waitMs }) => (waitMs === undefined ? [] : { code, waitMs }));
}
