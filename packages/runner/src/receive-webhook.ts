import {
  type AcceptedWebhook,
  InboxError,
  type RefusedWebhook,
  SECOND,
  type Source,
  type Webhook,
  withDeadline,
} from "@linear-inbox/core";
import {
  logDecisions,
  noteActivity,
  retirementOf,
  sourceCursor,
  sourceState,
  WEBHOOK_ORIGIN,
} from "@linear-inbox/store";
import { admit, logDrops, type Runner, storeAdmitted } from "./admit.js";

/** A sender waits five seconds. */
const RECEIVE_MS = 4 * SECOND;

interface Incoming {
  source: Source;
  webhook: Webhook;
  body: Uint8Array;
  headers: Headers;
  signal: AbortSignal;
}

async function store(
  runner: Runner,
  { source, signal }: Incoming,
  received: AcceptedWebhook,
  leftMs: number,
): Promise<string> {
  const admitted = await admit(runner, source, received, { signal, condenseMs: leftMs });
  const { key, kind, issue, passive } = received;
  const reason = await runner.store.write(async (tx) => {
    // It throws if the source has gone, whose records no consumer could then read.
    await sourceState(tx, source.name);
    const stored = await storeAdmitted(tx, runner, source, admitted, WEBHOOK_ORIGIN);
    if (stored.length > 0) await noteActivity(tx, source.name);
    const unstored =
      admitted.dropped.length > 0 ? "dropped" : admitted.records.length > 0 ? "repeat" : "passive";
    const rule = stored.length > 0 ? "stored" : unstored;
    const detail = passive ? `${kind}: ${passive}` : kind;
    await logDecisions(tx, source.name, [
      { action: "received", key, rule, detail, issue, origin: WEBHOOK_ORIGIN },
    ]);
    return `${rule} (${detail})`;
  });
  logDrops(runner, source, admitted);
  return reason;
}

/** Verifies a webhook request, and stores what it holds through the same guardrail as a poll. The cursor stays. */
export async function receiveWebhook(
  runner: Runner,
  incoming: Incoming,
): Promise<RefusedWebhook | { status: 200; reason: string }> {
  const { source, webhook, body, headers } = incoming;
  const { runtime } = runner;
  const started = runtime.clock.now();
  const known = await runner.store.read(async (tx) => {
    const { labels, asides } = await runner.sourceNeeds(tx, source.name);
    return { cursor: await sourceCursor(tx, source.name), labels, asides };
  });
  const isReply = async (key: string): Promise<boolean> =>
    (await runner.store.read((tx) => retirementOf(tx, source.name, key))) === "own_reply";
  const expired = (): Error => new InboxError("timeout", "a lookup took too long");
  const received = await withDeadline(
    { clock: runtime.clock, ms: RECEIVE_MS, signal: incoming.signal, expired },
    (signal) => webhook.receive({ body, headers }, { ...runtime, ...known, signal, isReply, onQuota() {} }),
  );
  if (received.status !== 200) return received;
  const leftMs = Math.max(1, started + RECEIVE_MS - runtime.clock.now());
  return { status: 200, reason: await store(runner, incoming, received, leftMs) };
}
