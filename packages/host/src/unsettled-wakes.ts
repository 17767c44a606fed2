import type { WakeEntry } from "@linear-inbox/queue";
import type { Inbox } from "./api.js";

/** The open and uncertain wakes that hold a record up to `seq`. Acknowledging that seq leaves them alone. */
export async function unsettledWakes(
  inbox: Pick<Inbox, "wakes">,
  consumer: string,
  seq: number,
): Promise<WakeEntry[]> {
  const states = ["uncertain", "delivered", "offered"] as const;
  const wakes = await Promise.all(states.map((state) => inbox.wakes({ consumer, state, limit: 1000 })));
  return wakes.flat().filter(({ seqs }) => seqs.some((held) => held <= seq));
}
