import { parseArgs } from "node:util";
import { simulate, totalCounts, verdictOf } from "./run.js";

const PROGRESS_EVERY = 500;

export function wholeNumber(option, text, least) {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${option}: give a whole number of at least ${least}`);
}

/** Tells whether every history held. A single history is printed whole, and so is the first that fails. */
export async function soak(args) {
  const text = (value) => ({ type: "string", default: value });
  const { values } = parseArgs({
    args,
    options: { histories: text("300"), seed: text("1"), jobs: text("1") },
  });
  const histories = wholeNumber("histories", values.histories, 1);
  const seed = wholeNumber("seed", values.seed, 0);
  const jobs = wholeNumber("jobs", values.jobs, 1);

  const started = performance.now();
  const seconds = () => Math.round((performance.now() - started) / 1000);
  let done = 0;
  function onOutcome(outcome) {
    if (outcome.breach && histories > 1) console.error(verdictOf(outcome));
    if (++done % PROGRESS_EVERY === 0) console.error(`${done} of ${histories} histories, ${seconds()} s`);
  }
  const outcomes = await simulate({ seed, histories, jobs, verbose: histories === 1, onOutcome });

  const failures = outcomes.filter(({ breach }) => breach);
  const shown = histories === 1 ? outcomes[0] : failures[0];
  if (shown) console.log(`${shown.lines.join("\n")}\ndigest ${shown.digest}`);
  if (shown?.breach) console.log(verdictOf(shown));
  if (!shown) {
    const totals = Object.entries(totalCounts(outcomes)).sort(([a], [b]) => a.localeCompare(b));
    for (const [what, count] of totals) console.log(`${String(count).padStart(9)}  ${what}`);
  }
  console.log(`seeds ${seed} to ${seed + histories - 1}: ${failures.length} failed, in ${seconds()} s`);
  return failures.length === 0;
}
