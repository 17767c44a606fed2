import { beforeAll, expect, test } from "vitest";
import { patched } from "../support/bundle.js";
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

test.for(TEETH)("the fault $name still fits the source", (patch) => {
  expect(patched(patch)).toContain(patch.to);
});
