import { endAbandoned } from "@linear-inbox/command";
import { InboxError, pasteable } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { loadHolders } from "../holders.js";
import type { SeenWake } from "../reports/wake-entry.js";
import { leftCommands } from "./left-commands.js";
import { asOf, entryOf, withoutHolder } from "./receipt.js";
import { findWakes, type Wake } from "./wake.js";

export async function requireWake(tx: Tx, id: string): Promise<Wake> {
  const [wake] = await findWakes(tx, [String(id).trim()]);
  if (wake) return wake;
  throw new InboxError("usage", `there is no wake ${JSON.stringify(String(id).slice(0, 100))}`, {
    fix: `${pasteable("linear-inbox wakes")} lists them.`,
  });
}

export function isAsSeen(wake: SeenWake, { id, state, attempt, retrying }: SeenWake): boolean {
  return wake.id === id && wake.state === state && wake.attempt === attempt && wake.retrying === retrying;
}

/** Refuses to go on with a wake that is no longer what someone saw when they chose to act on it. */
export async function requireAsSeen(tx: Tx, id: string, seen: SeenWake | undefined): Promise<void> {
  if (!seen) return;
  const wake = entryOf(asOf(await requireWake(tx, id), await loadHolders(tx), tx.now));
  if (isAsSeen(wake, seen)) return;
  const now = `${wake.state} in attempt ${wake.attempt}${wake.retrying ? ", and will be offered again" : ""}`;
  throw new InboxError(
    "usage",
    `wake ${wake.id}${wake.issue ? ` on ${wake.issue}` : ""} has changed since it was shown: it is now ${now}`,
    {
      fix: "Nothing was done. Look at it again before you decide.",
    },
  );
}

/** A wake as it stands for someone who settles it by hand, and who thereby says that a holder in doubt has gone. */
export async function asSettledByHand(tx: Tx, wake: Wake): Promise<Wake> {
  const holders = await loadHolders(tx);
  await endAbandoned(await leftCommands(tx, [wake], holders));
  return holders.isInDoubt(wake.holder) ? withoutHolder(wake, tx.now) : asOf(wake, holders, tx.now);
}
