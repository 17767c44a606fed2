import { type WakeOptions, wakeRules } from "@linear-inbox/config";
import { InboxError, linkAbort, parseDuration, type WakePayload } from "@linear-inbox/core";
import {
  functionReceiver,
  sessionReceiver,
  type Target,
  waitForWork as waitUntilDue,
} from "@linear-inbox/dispatcher";
import { settleAdvice } from "@linear-inbox/inspect";
import { subscribeAttached } from "@linear-inbox/queue";
import type { EachOptions, LaneOptions, RecordHandler, WaitOptions } from "./api.js";
import { briefOf } from "./brief.js";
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

function laneOptionsOf({ per, concurrency, order, workdir, stopOn, context }: LaneOptions): LaneOptions {
  return { per, concurrency, order, workdir, stopOn, context };
}

/** The consumer with a receiver from code, under its own rules and these overrides. */
function targetsOf(host: Host, target: Omit<Target, "rules">, overrides: WakeOptions): () => Target[] {
  return perSettings(host, (settings) => {
    const rules = wakeRules(settings, target.consumer, overrides);
    return [
      {
        ...target,
        rules,
        brief: briefOf(host, rules, settings.consumers.get(target.consumer)?.wake, target.maxLength),
      },
    ];
  });
}

/** With no lane option, the consumer's lanes stay as they are, unless `resets` and no config has set them. */
function attach(
  host: Host,
  consumer: string,
  options: LaneOptions,
  signal: AbortSignal,
  resets = false,
): Promise<void> {
  const { lanes } = wakeRules(host.settings, consumer, options);
  const isExplicit = (options.per ?? options.concurrency ?? options.order ?? options.stopOn) !== undefined;
  return subscribeAttached(host, { consumer, lanes, isExplicit, resets }, signal);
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
    ...laneOptionsOf(options),
    coalesce: 0,
    maxRecords: 1,
    onUncertain: "retry" as const,
    maxAttempts,
    maxPerIssue,
    timeout,
  };
  const receiver = functionReceiver(async ({ records: [record], id, attempt, lane, context }, { signal }) => {
    const result =
      record && (await handler(record, { wake: id, attempt, lane, ...(context && { context }), signal }));
    // A handler that returns has consumed its record, so it gives no receipt.
    const { reply, links, state } = Object(result);
    return { reply, links, state };
  });
  const targets = targetsOf(host, { consumer, receiver }, overrides);
  await host.tasks.run(options.signal, async (signal) => {
    await attach(host, consumer, laneOptionsOf(options), signal, true);
    await host.dispatcher.serve({
      mode: "continuous",
      targets,
      signal,
      isOwnConsumer: true,
      onWake({ id, state, error, retrying }) {
        if (state !== "uncertain") return;
        const next = retrying ? "It will be offered again." : settleAdvice(id);
        host.runtime.logger.warn(`${consumer}: ${id} is uncertain: ${error}. ${next}`);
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
  const { timeout, maxLength, onStop } = options;
  const overrides = { ...laneOptionsOf(options), onStop };
  const waitMs = timeout === undefined ? undefined : parseDuration(timeout, "timeout", "usage");

  // One task from the wait to the receipt, so that `close` cannot fall between the two.
  async function hold(signal: AbortSignal, take: (wake: WakePayload) => void): Promise<undefined> {
    const receiver = sessionReceiver(
      take,
      signal,
      onStop ?? host.settings.consumers.get(consumer)?.wake?.onStop,
    );
    const targets = targetsOf(host, { consumer, receiver, maxLength }, overrides);
    const waiting = linkAbort(signal);
    const cancel = waitMs === undefined ? undefined : host.runtime.clock.setTimer(waiting.abort, waitMs);
    try {
      await attach(host, consumer, overrides, waiting.signal);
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
    await attach(host, consumer, {}, signal);
    return waitUntilDue(host, { consumer, rules, signal });
  });
}
