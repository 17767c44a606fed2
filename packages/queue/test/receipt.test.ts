import { type Receipt, WAKE_STATES } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { Holders } from "../src/holders.js";
import { afterAnswer, asOf, entryOf } from "../src/wakes/receipt.js";
import type { Wake } from "../src/wakes/wake.js";

const afterReceipt = (wake, receipt, attempt, now) =>
  afterAnswer(wake, { id: wake.id, holder: "here", attempt, receipt }, now);

const at = (wake, now, holder = {}) =>
  asOf(wake, new Holders([{ id: "here", life: "alive", misses: 0, ...holder }], now), now);

const wake = (fields: Partial<Wake> = {}): Wake => ({
  id: "wake_1",
  consumer: "coder",
  state: "offered",
  attempt: 1,
  maxAttempts: 1,
  seqs: [1],
  offeredAt: 0,
  settledAt: null,
  holder: "here",
  deadline: 60_000,
  tellAt: null,
  error: undefined,
  ...fields,
});

const RECEIPTS: Receipt[] = [
  { state: "consumed" },
  { state: "delivered" },
  { state: "unavailable", error: "away" },
  { state: "uncertain", error: "lost" },
];

test("each receipt moves each state as the table says", () => {
  const table = WAKE_STATES.map((state) => [
    state,
    RECEIPTS.map(
      (receipt) =>
        afterReceipt(
          wake({ state, holder: ["offered", "delivered"].includes(state) ? "here" : null }),
          receipt,
          1,
          5,
        ).state,
    ),
  ]);
  expect(Object.fromEntries(table)).toEqual({
    offered: ["consumed", "delivered", "unavailable", "uncertain"],
    delivered: ["consumed", "delivered", "unavailable", "uncertain"],
    consumed: ["consumed", "consumed", "consumed", "consumed"],
    unavailable: ["unavailable", "unavailable", "unavailable", "unavailable"],
    uncertain: ["consumed", "uncertain", "uncertain", "uncertain"],
    stopped: ["stopped", "stopped", "stopped", "stopped"],
  });
});

test("of an earlier attempt's receipts, only consumed counts", () => {
  const second = wake({ attempt: 2, maxAttempts: 3 });
  const states = RECEIPTS.map((receipt) => afterReceipt(second, receipt, 1, 5).state);
  expect(states).toEqual(["consumed", "offered", "offered", "offered"]);
});

test("when an earlier attempt finishes, the running one keeps its lane until it ends", () => {
  const consumed = afterReceipt(wake({ attempt: 2, maxAttempts: 3 }), { state: "consumed" }, 1, 5);
  expect(consumed).toMatchObject({ state: "consumed", holder: "here" });
  for (const receipt of RECEIPTS) {
    expect(afterReceipt(consumed, receipt, 1, 6)).toBe(consumed);
    expect(afterReceipt(consumed, receipt, 2, 6)).toEqual({ ...consumed, holder: null });
  }
});

test("a refused retry does not rewind, and costs no attempt", () => {
  const last = wake({ attempt: 2, maxAttempts: 2 });
  const refused = afterReceipt(last, { state: "unavailable", error: "away" }, 2, 5);
  expect(entryOf(refused)).toMatchObject({ state: "uncertain", retrying: true });
});

test("an offer is uncertain as soon as its holder is dead", () => {
  expect(at(wake(), 1, { life: "dead" })).toMatchObject({ state: "uncertain", settledAt: 1, holder: null });
});

test.each(["alive", "unknown"])(
  "a holder that is %s keeps its wake until it has both timed out and missed three heartbeats",
  (life) => {
    expect(at(wake(), 1e9, { life, misses: 2 }).state).toBe("offered");
    expect(at(wake(), 64_999, { life, misses: 3 }).state).toBe("offered");
    expect(at(wake(), 65_000, { life, misses: 3 }).state).toBe("uncertain");
  },
);

test("a delivered wake needs no holder, and lasts until its deadline", () => {
  const delivered = afterReceipt(wake(), { state: "delivered" }, 1, 5);
  expect(at(delivered, 59_999).state).toBe("delivered");
  expect(at(delivered, 60_000).state).toBe("uncertain");
});

test("time does not move a settled wake", () => {
  for (const state of ["consumed", "unavailable", "uncertain"] as const) {
    expect(at(wake({ state, holder: null }), 1e9).state).toBe(state);
  }
});

const resumable = (fields = {}) => wake({ resumesLeft: 2, cut: null, ...fields });
const cutShort = () => resumable({ state: "uncertain", cut: "shutdown", maxAttempts: 2 });

test.for([
  ["dead", true],
  ["unknown", true],
  ["alive", false],
])("past its timeout, the wake of a silent holder that is %s is resumed: %s", ([life, retrying]) => {
  for (const held of [resumable(), cutShort()])
    expect(entryOf(at(held, 70_000, { life, misses: 3 }))).toMatchObject({ state: "uncertain", retrying });
});

test("the late receipt of an earlier attempt does not finish the records that the wake has gained since", () => {
  const late = { id: "wake_1", holder: "frozen", attempt: 1, receipt: { state: "consumed" }, recordCount: 1 };
  const stateWith = (seqs) => afterAnswer(resumable({ attempt: 2, seqs }), late, 5).state;
  expect([stateWith([1]), stateWith([1, 2])]).toEqual(["consumed", "offered"]);
});
