import type { Clock } from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import type { Dice } from "./dice.js";
import type { Journal } from "./journal.js";
import type { Lanes } from "./lanes.js";
import type { Ledger } from "./ledger.js";
import type { LockFile } from "./locks.js";
import type { Machine } from "./machine.js";
import type { Plan } from "./plan.js";
import type { Process } from "./process.js";
import type { Receipts } from "./receipts.js";
import type { Requests } from "./requests.js";
import type { Scheduler } from "./scheduler.js";
import type { SettingsInForce } from "./settings.js";
import type { Standing } from "./standing.js";
import type { Stops } from "./stops.js";
import type { Testimony } from "./testimony.js";
import type { Turns } from "./turns.js";
import type { Workspace } from "./workspace.js";

/** One history: a database, the machines and processes that use it, a Linear, and what each party saw. */
export interface World {
  readonly dice: Dice;
  readonly scheduler: Scheduler;
  readonly journal: Journal;
  readonly plan: Plan;
  readonly settings: SettingsInForce;
  readonly clock: Pick<Clock, "now"> & { offsetMs: number };
  readonly machines: readonly Machine[];
  /** By holder. */
  readonly lockFiles: Map<string, LockFile>;
  readonly store: Store;
  readonly processes: Process[];
  readonly workspace: Workspace;
  readonly ledger: Ledger;
  readonly testimony: Testimony;
  readonly lanes: Lanes;
  readonly turns: Turns;
  readonly stops: Stops;
  readonly receipts: Receipts;
  readonly standing: Standing;
  readonly requests: Requests;
  /** While it is set, handlers take long. */
  slow: boolean;
  /** While it is set, no new fault begins and every receiver is quick. */
  calm: boolean;
}
