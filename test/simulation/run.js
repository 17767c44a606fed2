// Bundles the simulation and runs it in child processes. In a bundle no `import()` waits for the
// disk, which would let real time into the order of events.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { withBundle } from "../support/bundle.js";

async function work(script, assignment, onOutcome) {
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn(process.execPath, [script, JSON.stringify(assignment)], { stdio });
  const closed = once(child, "close");
  let next = assignment.first;
  for await (const line of createInterface({ input: child.stdout })) {
    onOutcome(JSON.parse(line));
    next += assignment.stride;
  }
  const [code, signal] = await closed;
  if (code !== 0) throw new Error(`the simulation ended with ${signal ?? `code ${code}`} at seed ${next}`);
}

/** Runs the histories from `seed` on. Returns their outcomes, in the order of their seeds. */
export async function simulate({
  seed,
  histories,
  jobs = 1,
  verbose = false,
  bail = false,
  logs = join(tmpdir(), `linear-inbox-simulation-${process.pid}`),
  patch,
  onOutcome,
}) {
  const outcomes = [];
  const collect = (outcome) => {
    outcomes.push(outcome);
    onOutcome?.(outcome);
  };
  const shares = Array.from({ length: jobs }, (_, job) => {
    return {
      first: seed + job,
      count: Math.ceil((histories - job) / jobs),
      stride: jobs,
      verbose,
      bail,
      logs,
    };
  });
  await withBundle({ entry: "test/simulation/worker.ts", patch }, (script) =>
    Promise.all(shares.map((share) => work(script, share, collect))),
  );
  return outcomes.sort((a, b) => a.seed - b.seed);
}

export function totalCounts(outcomes) {
  const totals = {};
  for (const { counts } of outcomes) {
    for (const [what, count] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + count;
  }
  return totals;
}

export function verdictOf({ seed, breach, log }) {
  const replay = `npm run soak -- simulation --seed ${seed} --histories 1`;
  return `seed ${seed} breaks "${breach.invariant}": ${breach.detail}\n  log: ${log}\n  replay: ${replay}`;
}
