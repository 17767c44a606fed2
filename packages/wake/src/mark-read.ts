import { type Source, toFault } from "@linear-inbox/core";
import { dueMarks, noteMarkAttempt, sourceState } from "@linear-inbox/store";
import type { Waker } from "./deliver.js";

/** More in a row than this, and it is the source that fails, not a record. */
const MAX_FAILURES = 3;

/** Marks what these consumers have consumed as read at its source. Tells whether the source works. */
export async function markConsumed(
  { store, runtime }: Waker,
  source: Source,
  consumers: readonly string[],
  { signal, pauseMs }: { signal: AbortSignal; pauseMs: number },
): Promise<boolean> {
  if (!source.markRead || consumers.length === 0) return true;
  const context = { ...runtime, signal, onQuota() {} };
  let failures = 0;
  while (failures === 0 && !signal.aborted) {
    const records = await store.read(async (tx) => {
      const { retryAt, lastError } = await sourceState(tx, source.name);
      return retryAt && lastError?.code === "rate-limited"
        ? []
        : dueMarks(tx, source.name, consumers, pauseMs);
    });
    if (records.length === 0) break;
    for (const record of records) {
      let fault: ReturnType<typeof toFault> | undefined;
      try {
        if (record.event !== "notice") await source.markRead(record, context);
      } catch (error) {
        fault = toFault(error, "api");
      }
      if (signal.aborted) return false;
      await store.write((tx) => noteMarkAttempt(tx, record, fault === undefined));
      if (!fault) continue;
      runtime.logger.warn(`${source.name}: ${record.key} is not marked read yet: ${fault.message}`);
      if (++failures === MAX_FAILURES || fault.code !== "api") return false;
    }
  }
  return true;
}
