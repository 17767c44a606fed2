import {
  InboxError,
  type InboxRecord,
  type Runtime,
  type Source,
  type SourceContext,
} from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import type { Write } from "./queue.js";
import { sendReply } from "./reply.js";

export interface Sender {
  store: Store;
  runtime: Runtime;
  /** Runs a source's method, and counts its requests against the quota share. */
  callSource<T>(
    source: Source,
    signal: AbortSignal,
    call: (context: SourceContext) => Promise<T>,
  ): Promise<T>;
}

const SEEN = "👀";

/** Makes one write at its source. Each kind is safe to repeat, and a source without the ability is passed over. */
export async function perform(
  sender: Sender,
  source: Source,
  { kind, payload, record }: Write & { record: InboxRecord | undefined },
  signal: AbortSignal,
): Promise<void> {
  if (!record || record.event === "notice") return;
  if (kind === "reply" || kind === "failure") {
    await sendReply(sender, { source, record, text: JSON.parse(payload ?? '""') }, signal);
    return;
  }
  await sender.callSource(source, signal, async (context) => {
    if (kind === "read") await source.markRead?.(record, context);
    else if (kind === "start") await source.start?.(record, context);
    else {
      await source.react?.(record, SEEN, context).catch((error: unknown) => {
        // Such as a mention in a project's description, which has nothing to react to.
        if (!(error instanceof InboxError) || error.code !== "usage") throw error;
      });
    }
  });
}
