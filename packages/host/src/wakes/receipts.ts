import { InboxError, parseName, WAKE_STATES, type WakeEntry, type WakeState } from "@linear-inbox/core";
import { hasConsumer, listWakes, releaseIssue, type Tx, unknownConsumer } from "@linear-inbox/store";
import { ackWake, entryOf } from "@linear-inbox/wake";
import type { WakesOptions } from "../api.js";
import { limitOf, oneOf } from "../arguments.js";

async function knownConsumer(tx: Tx, given: string | undefined): Promise<string | undefined> {
  if (given === undefined) return undefined;
  const name = parseName(given, "consumer");
  if (await hasConsumer(tx, name)) return name;
  throw unknownConsumer(name);
}

export async function wakeLog(tx: Tx, options: WakesOptions): Promise<WakeEntry[]> {
  const consumer = await knownConsumer(tx, options.consumer);
  const wanted = options.state && oneOf(options.state, WAKE_STATES, "a wake's state");
  // An open wake whose caller has gone is uncertain, though nobody has written that yet.
  const stored: readonly WakeState[] =
    wanted === "uncertain" ? [wanted, "offered", "delivered"] : wanted ? [wanted] : WAKE_STATES;
  const wakes = await listWakes(tx, { consumer, states: stored, limit: limitOf(options.limit) });
  return wakes.map((wake) => entryOf(wake, tx.now)).filter(({ state }) => state === (wanted ?? state));
}

export async function ackOwnWake(tx: Tx, id: string, consumer: string | undefined): Promise<WakeEntry> {
  return ackWake(tx, id, await knownConsumer(tx, consumer));
}

export async function release(
  tx: Tx,
  issue: string,
  consumer: string | undefined,
): Promise<{ released: number }> {
  const released = await releaseIssue(tx, issue.trim(), await knownConsumer(tx, consumer));
  if (released !== undefined) return { released };
  throw new InboxError("usage", `the inbox holds no record of issue ${issue}`, {
    fix: "Give its identifier, such as ENG-123, as the notice shows it.",
  });
}
