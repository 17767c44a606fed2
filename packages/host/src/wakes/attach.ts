import { InboxError, linkAbort, parseDuration } from "@linear-inbox/core";
import {
  awaitOffer,
  detach,
  functionReceiver,
  giveBack,
  handOver,
  holdOpen,
  type Offer,
  payloadOf,
  pump,
  type WakePayload,
} from "@linear-inbox/wake";
import type { EachOptions, RecordHandler, WaitOptions } from "../api.js";
import { type Host, logFailure } from "../host.js";
import { wakingPolicy } from "./policies.js";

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
  const current = () => ({ receiver, policy: wakingPolicy(host.settings, consumer, overrides) });
  await host.tasks.run(options.signal, (signal) =>
    pump(host, consumer, current, {
      signal,
      onWake({ id, state, error }) {
        if (state === "uncertain") host.runtime.logger.warn(`${consumer}: ${id} is uncertain: ${error}`);
      },
    }),
  );
}

export async function waitForWake(
  host: Host,
  consumer: string,
  options: WaitOptions,
): Promise<WakePayload | undefined> {
  refuseRival(host, consumer);
  const { timeout, maxLength } = options;
  const waitMs = timeout === undefined ? undefined : parseDuration(timeout, "timeout", "usage");
  const current = () => {
    const policy = wakingPolicy(host.settings, consumer);
    return { policy: { ...policy, wake: { ...policy.wake, maxLength: maxLength ?? policy.wake.maxLength } } };
  };

  async function take(session: AbortSignal): Promise<Offer | undefined> {
    const waiting = linkAbort(session);
    const cancel = waitMs === undefined ? undefined : host.runtime.clock.setTimer(waiting.abort, waitMs);
    const due = await awaitOffer(host, current, { signal: waiting.signal, arrived: true }).finally(() => {
      cancel?.();
      waiting.release();
    });
    if (due && !session.aborted) {
      await handOver(host, due.offer).catch((error) =>
        giveBack(host, due.offer).then(() => Promise.reject(error)),
      );
      return due.offer;
    }
    if (due) await giveBack(host, due.offer);
    await detach(host, consumer);
    return undefined;
  }

  // One task from the wait to the receipt, so that `close` cannot fall between the two.
  return new Promise((resolve, reject) => {
    host.tasks
      .run(options.signal, async (session) => {
        const offer = await take(session);
        resolve(offer && payloadOf(offer));
        if (!offer) return;
        await holdOpen(host, offer, session).catch(logFailure(host, `holding ${offer.wake.id}`));
        if (session.aborted) await detach(host, consumer);
      })
      .catch(reject);
  });
}
