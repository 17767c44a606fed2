import {
  type Fault,
  type InboxRecord,
  MINUTE,
  messageOf,
  Notifier,
  type Runtime,
  SECOND,
  type Source,
  sleep,
  toFault,
} from "@linear-inbox/core";
import { loadRecords, type Store, selectEach, sourceState, type Tx, updateEach } from "@linear-inbox/store";

interface Sender {
  store: Store;
  runtime: Runtime;
}

const STEP = 100;
/** More in a row than this, and it is the source that fails, not a record. */
const MAX_FAILURES = 3;
const RETRY_MS = MINUTE;
/** A change is announced, so this only covers a lost announcement. */
const LOOK_AGAIN_MS = 30 * SECOND;

interface Write {
  id: number;
  seq: number;
  revision: number;
}

// Those that were tried least lately go first, so that one which always fails delays no other.
const selectDue = selectEach<Write & { source: string }>()(
  { source: "text", now: "int", retry_ms: "int" },
  `select id, source, seq, revision from outbox where state = 'due' and source = @source
     and (retry_at is null or retry_at <= @now or retry_at > @now + @retry_ms)
   order by coalesce(retry_at, 0), id limit ${STEP}`,
);

const noteSent = updateEach(
  "outbox",
  { id: "int", revision: "int", now: "int" },
  { set: "state = 'sent', done_at = @now, error = null", where: "id = @id and revision = @revision" },
);

const noteFailed = updateEach(
  "outbox",
  { id: "int", retry_at: "int", error: "text" },
  { set: "tries = tries + 1, retry_at = @retry_at, error = @error", where: "id = @id" },
);

async function isThrottled(tx: Tx, source: string): Promise<boolean> {
  const { retryAt, lastError } = await sourceState(tx, source);
  return retryAt !== undefined && lastError?.code === "rate-limited";
}

async function markRead(
  { runtime }: Sender,
  source: Source,
  record: InboxRecord | undefined,
  signal: AbortSignal,
): Promise<Fault | undefined> {
  try {
    if (record && record.event !== "notice")
      await source.markRead?.(record, { ...runtime, signal, onQuota() {} });
    return undefined;
  } catch (error) {
    return toFault(error, "api");
  }
}

/** Tells whether the source works. */
async function sendTo(
  sender: Sender,
  source: Source,
  signal: AbortSignal,
  retryMs: number,
): Promise<boolean> {
  const { store, runtime } = sender;
  for (let failures = 0; failures === 0 && !signal.aborted; ) {
    const due = await store.read(async (tx) =>
      (await isThrottled(tx, source.name))
        ? []
        : selectDue(tx, [{ source: source.name, now: tx.now, retry_ms: retryMs }]),
    );
    if (due.length === 0) break;
    // Several consumers may want one record marked.
    for (const seq of new Set(due.map((write) => write.seq))) {
      const writes = due.filter((write) => write.seq === seq);
      const [record] = await store.read(async (tx) => (await loadRecords(tx, [seq]))([seq]));
      const fault = await markRead(sender, source, record, signal);
      if (signal.aborted) return false;
      await store.write((tx) =>
        fault
          ? noteFailed(
              tx,
              writes.map(({ id }) => ({ id, retry_at: tx.now + RETRY_MS, error: JSON.stringify(fault) })),
            )
          : noteSent(
              tx,
              writes.map((write) => ({ ...write, now: tx.now })),
            ),
      );
      if (!fault) continue;
      runtime.logger.warn(`${source.name}: ${record?.key} is not marked read yet: ${fault.message}`);
      if (++failures === MAX_FAILURES || fault.code !== "api") return false;
    }
  }
  return true;
}

async function sendAll(
  sender: Sender,
  sources: readonly Source[],
  signal: AbortSignal,
  retryMs: number,
): Promise<boolean> {
  try {
    const due = await sender.store.read((tx) =>
      selectDue(
        tx,
        sources.map(({ name }) => ({ source: name, now: tx.now, retry_ms: retryMs })),
      ),
    );
    const busy = sources.filter(({ name }) => due.some(({ source }) => source === name));
    return (await Promise.all(busy.map((source) => sendTo(sender, source, signal, retryMs)))).every(Boolean);
  } catch (error) {
    sender.runtime.logger.warn(`the outbox was not sent: ${messageOf(error)}`);
    return false;
  }
}

/** The one-shot form. Unless told otherwise, it also tries what failed a moment ago. */
export async function sendDue(
  sender: Sender,
  sources: readonly Source[],
  signal: AbortSignal,
  { retryFailed = true } = {},
): Promise<void> {
  await sendAll(sender, sources, signal, retryFailed ? 0 : RETRY_MS);
}

/** Sends writes as they are queued, until the signal aborts. */
export async function keepSending(
  sender: Sender,
  sources: () => readonly Source[],
  signal: AbortSignal,
): Promise<void> {
  const { clock } = sender.runtime;
  const notifier = new Notifier();
  const unwatch = sender.store.watch(notifier.notify);
  while (!signal.aborted) {
    if (await sendAll(sender, sources(), signal, RETRY_MS)) await notifier.wait(clock, LOOK_AGAIN_MS, signal);
    else await sleep(clock, RETRY_MS, signal);
  }
  unwatch();
}
