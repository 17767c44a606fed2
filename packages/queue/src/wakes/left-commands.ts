import { hostname } from "node:os";
import type { Abandoned } from "@linear-inbox/command";
import type { Tx } from "@linear-inbox/store";
import type { Holders } from "../holders.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Wake } from "./wake.js";

/** The wakes whose commands may have outlived their holder. End those before their lanes are freed. */
export async function leftCommands(tx: Tx, wakes: readonly Wake[], holders: Holders): Promise<Abandoned[]> {
  const { byConsumer } = await subscriptionsOf(tx);
  return wakes.flatMap(({ id, attempt, consumer, holder: holderId }) => {
    const holder = holders.find(holderId);
    const receiver = byConsumer.get(consumer)?.wake?.receiver;
    if (holder?.life !== "dead" || receiver !== "command") return [];
    return { id, attempt, isElsewhere: !holder.process.startsWith(`${hostname()}:`) };
  });
}
