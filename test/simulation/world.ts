import type { Clock } from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import type { Dice } from "./dice.js";
import type { Journal } from "./journal.js";
import type { Ledger } from "./ledger.js";
import type { Plan } from "./plan.js";
import type { Process } from "./process.js";
import type { Scheduler } from "./scheduler.js";
import type { Testimony } from "./testimony.js";
import type { Workspace } from "./workspace.js";

/** One history: a machine with its database and processes, a Linear, and what each party saw. */
export interface World {
  readonly dice: Dice;
  readonly scheduler: Scheduler;
  readonly journal: Journal;
  readonly plan: Plan;
  readonly machine: Pick<Clock, "now"> & { offsetMs: number };
  readonly store: Store;
  readonly processes: Process[];
  readonly workspace: Workspace;
  readonly ledger: Ledger;
  readonly testimony: Testimony;
  /** While it is set, no new fault begins and every receiver is quick. */
  calm: boolean;
}
