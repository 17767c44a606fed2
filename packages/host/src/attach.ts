import { wakeRules } from "@linear-inbox/config";
import { InboxError, linkAbort, parseDuration, type WakePayload } from "@linear-inbox/core";
import {
  functionReceiver,
  sessionReceiver,
  subscribeAttached,
  waitForWork as waitUntilDue,
} from "@linear-inbox/delivery";
import type { EachOptions, RecordHandler, WaitOptions } from "./api.js";
import type { Host } from "./host.js";
import { perSettings } from "./targets.js";

// Receivers that attach from code, and not through the config.

function refuseRival({ settings }: Host, consumer: string): void {
  const receiver = settings.consumers.get(consumer)?.receiver;
  if (receiver === undefined || receiver === "mcp") return;
  throw new InboxError("usage", `consumer "${consumer}" has a ${receiver} receiver, which takes its wakes`, {
    fix: "Use another consumer, or give this one wake: { mcp: true }.",
  });
}

export async function each(
  host: Host,
  consumer: string,
  handler: RecordHandler,
  options: EachOptions,
): Promise<void> {
  refuseRival(host, consumer);
  const { maxAttempts, maxPerIssue, timeout } = options;
  const overrides = {
    coalesce: 0,
    maxRecords: 1,
    onUncertain: "retry" as const,
    maxAttempts,
    maxPerIssue,
    timeout,
  };
  const receiver = functionReceiver(async ({ records: [record], id, attempt }, { signal }) => {
    if (record) await handler(record, { wake: id, attempt, signal });
  });
  const targets = perSettings(host, (settings) => [
    { consumer, receiver, rules: wakeRules(settings, consumer, overrides) },
  ]);
  await host.tasks.run(options.signal, async (signal) => {
    await subscribeAttached(host, consumer, signal);
    await host.dispatcher.serve({
      mode: "continuous",
      targets,
      signal,
      isOwnConsumer: true,
      onWake({ id, state, error }) {
        if (state === "uncertain") host.runtime.logger.warn(`${consumer}: ${id} is uncertain: ${error}`);
      },
    });
  });
}

export async function waitForWake(
  host: Host,
  consumer: string,
  options: WaitOptions,
): Promise<WakePayload | undefined> {
  refuseRival(host, consumer);
  const { timeout, maxLength } = options;
  const waitMs = timeout === undefined ? undefined : parseDuration(timeout, "timeout", "usage");

  // One task from the wait to the receipt, so that `close` cannot fall between the two.
  async function hold(signal: AbortSignal, take: (wake: WakePayload) => void): Promise<undefined> {
    const receiver = sessionReceiver(take, signal);
    const targets = perSettings(host, (settings) => [
      { consumer, receiver, maxLength, rules: wakeRules(settings, consumer) },
    ]);
    const waiting = linkAbort(signal);
    const cancel = waitMs === undefined ? undefined : host.runtime.clock.setTimer(waiting.abort, waitMs);
    try {
      await subscribeAttached(host, consumer, waiting.signal);
      await host.dispatcher.serve({
        mode: "session",
        targets,
        signal,
        giveUp: waiting.signal,
        isOwnConsumer: true,
      });
    } finally {
      cancel?.();
      waiting.release();
    }
  }
  return new Promise((resolve, reject) => {
    host.tasks.run(options.signal, (signal) => hold(signal, resolve)).then(resolve, reject);
  });
}

export async function waitForWork(
  host: Host,
  consumer: string,
  stop: AbortSignal | undefined,
): Promise<boolean> {
  refuseRival(host, consumer);
  const rules = perSettings(host, (settings) => wakeRules(settings, consumer));
  return host.tasks.run(stop, async (signal) => {
    await subscribeAttached(host, consumer, signal);
    return waitUntilDue(host, { consumer, rules, signal });
  });
}
