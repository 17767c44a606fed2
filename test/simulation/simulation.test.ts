import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { patched } from "../support/bundle.js";
import { tempFolder } from "../support/temp-folder.js";
import { HAPPENINGS } from "./happenings.js";
import type { Outcome } from "./history.js";
import { simulate, totalCounts, verdictOf } from "./run.js";
import { TEETH } from "./teeth.js";

const HISTORIES = 100;
let outcomes: Outcome[];

beforeAll(async () => {
  outcomes = await simulate({ seed: 1, histories: HISTORIES });
}, 300_000);

test("every invariant holds in the fixed histories", () => {
  expect(outcomes).toHaveLength(HISTORIES);
  const failure = outcomes.find(({ breach }) => breach);
  if (failure) expect.fail(`${verdictOf(failure)}\n${failure.lines.join("\n")}`);
});

test("every kind of event really happens in them", () => {
  const totals = totalCounts(outcomes);
  expect(HAPPENINGS.filter((what) => !totals[what])).toEqual([]);
});

test("a seed replays exactly, in another process and after other histories", async () => {
  const digests = (some: Outcome[]) => some.map(({ digest }) => digest);
  const again = await simulate({ seed: HISTORIES - 9, histories: 10 });
  expect(digests(again)).toEqual(digests(outcomes.slice(-10)));
  expect(new Set(digests(outcomes)).size).toBe(HISTORIES);
});

/** Runs seed 1 with a statement put at the start of each write. */
function simulateWith(statement: string, logs: string): Promise<Outcome[]> {
  const from = "const result = await work(this.#own(tx));";
  const patch = {
    name: statement,
    file: "test/simulation/process.ts",
    from,
    to: `${statement}; ${from}`,
  };
  return simulate({ seed: 1, histories: 1, patch, logs });
}

test.for([
  ["an uncaught error", 'queueMicrotask(() => { throw new Error("planted") })'],
  ["an unhandled rejection", 'void Promise.reject(new Error("planted"))'],
] as const)("%s fails its history, whose log is kept with the stack", async ([, statement]) => {
  const logs = tempFolder();
  const [outcome] = await simulateWith(statement, logs);
  expect(outcome?.breach).toEqual({ invariant: "no uncaught error", detail: "Error: planted" });
  expect(verdictOf(outcome)).toContain(join(logs, "seed-1.log"));
  expect(readFileSync(join(logs, "seed-1.log"), "utf8")).toMatch(/plan: .*uncaught: Error: planted\n +at /s);
});

test("the log is kept when a history breaks off", async () => {
  const logs = tempFolder();
  await expect(simulateWith("await new Promise(() => {})", logs)).rejects.toThrow("at seed 1");
  expect(readFileSync(join(logs, "seed-1.log"), "utf8")).toContain("sync#1 starts");
});

test.for(TEETH)("the fault $name still fits the source", (patch) => {
  expect(patched(patch)).toContain(patch.to);
});
