// Runs `count` seeds, `stride` apart, and prints each outcome as a line of JSON.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { runHistory } from "./history.js";
import type { Journal } from "./journal.js";

export interface Assignment {
  first: number;
  count: number;
  stride: number;
  /** Whether a history that holds is printed too. */
  verbose: boolean;
  /** Whether it ends at the first breach. */
  bail: boolean;
  /** The folder for the logs of histories that fail. */
  logs: string;
}

const { first, count, stride, verbose, bail, logs }: Assignment = JSON.parse(process.argv[2] ?? "");
let latest: { seed: number; journal: Journal } | undefined;

function keepLog(seed: number, journal: Journal): string {
  const path = join(logs, `seed-${seed}.log`);
  mkdirSync(logs, { recursive: true });
  writeFileSync(path, `seed ${seed}\n${journal.lines.join("\n")}\n`);
  return path;
}

// An unhandled rejection comes here too. Its stack goes into the log even if an invariant broke before.
process.on("uncaughtException", (error) => {
  latest?.journal.say(`uncaught: ${inspect(error)}`);
  if (latest && !latest.journal.isClosed) return latest.journal.check(false, "no uncaught error", `${error}`);
  console.error(error);
  process.exit(1);
});
process.on("exit", () => {
  if (!latest) return;
  console.error(`the simulation broke off at seed ${latest.seed}: ${keepLog(latest.seed, latest.journal)}`);
});

for (let done = 0; done < count; done++) {
  const seed = first + done * stride;
  const outcome = await runHistory(seed, (journal) => {
    latest = { seed, journal };
  });
  const log = outcome.breach && latest && keepLog(seed, latest.journal);
  console.log(JSON.stringify({ ...outcome, log, lines: verbose || outcome.breach ? outcome.lines : [] }));
  if (bail && outcome.breach) break;
}
latest = undefined;
