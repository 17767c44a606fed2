import { InboxError } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { loadHolders } from "../holders.js";
import { asOf, withoutHolder } from "./receipt.js";
import { findWakes, type Wake } from "./wake.js";

export async function requireWake(tx: Tx, id: string): Promise<Wake> {
  const [wake] = await findWakes(tx, [String(id).trim()]);
  if (wake) return wake;
  throw new InboxError("usage", `there is no wake ${JSON.stringify(String(id).slice(0, 100))}`, {
    fix: "`linear-inbox wakes` lists them.",
  });
}

/** A wake as it stands for someone who settles it by hand, and who thereby says that a holder in doubt has gone. */
export async function asSettledByHand(tx: Tx, wake: Wake): Promise<Wake> {
  const holders = await loadHolders(tx);
  return holders.isInDoubt(wake.holder) ? withoutHolder(wake, tx.now) : asOf(wake, holders, tx.now);
}
