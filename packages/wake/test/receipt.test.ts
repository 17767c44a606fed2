import { WAKE_STATES } from "@linear-inbox/core";
import type { Wake } from "@linear-inbox/store";
import { expect, test } from "vitest";
import { afterReceipt, asOf, entryOf, type Receipt } from "../src/receipt.js";

const wake = (fields: Partial<Wake> = {}): Wake => ({
  id: "wake_1",
  consumer: "coder",
  state: "offered",
  attempt: 1,
  maxAttempts: 1,
  seqs: [1],
  offeredAt: 0,
  settledAt: null,
  leaseUntil: 15_000,
  deadline: 60_000,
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
    RECEIPTS.map((receipt) => afterReceipt(wake({ state }), receipt, 1, 5).state),
  ]);
  expect(Object.fromEntries(table)).toEqual({
    offered: ["consumed", "delivered", "unavailable", "uncertain"],
    delivered: ["consumed", "delivered", "delivered", "uncertain"],
    consumed: ["consumed", "consumed", "consumed", "consumed"],
    unavailable: ["unavailable", "unavailable", "unavailable", "unavailable"],
    uncertain: ["consumed", "uncertain", "uncertain", "uncertain"],
  });
});

test("of an earlier attempt's receipts, only consumed counts", () => {
  const second = wake({ attempt: 2, maxAttempts: 3 });
  const states = RECEIPTS.map((receipt) => afterReceipt(second, receipt, 1, 5).state);
  expect(states).toEqual(["consumed", "offered", "offered", "offered"]);
});

test("when an earlier attempt finishes, the running one keeps its lease until it ends", () => {
  const consumed = afterReceipt(wake({ attempt: 2, maxAttempts: 3 }), { state: "consumed" }, 1, 5);
  expect(consumed).toMatchObject({ state: "consumed", leaseUntil: 15_000 });
  for (const receipt of RECEIPTS) {
    expect(afterReceipt(consumed, receipt, 1, 6)).toBe(consumed);
    expect(afterReceipt(consumed, receipt, 2, 6)).toEqual({ ...consumed, leaseUntil: null });
  }
});

test("a refused retry does not rewind, and costs no attempt", () => {
  const last = wake({ attempt: 2, maxAttempts: 2 });
  const refused = afterReceipt(last, { state: "unavailable", error: "away" }, 2, 5);
  expect(entryOf(refused, 5)).toMatchObject({ state: "uncertain", retrying: true });
});

test("an offer is uncertain from the moment that its lease ends", () => {
  expect(asOf(wake(), 14_999).state).toBe("offered");
  expect(asOf(wake(), 15_000)).toMatchObject({ state: "uncertain", settledAt: 15_000 });
});

test("a delivered wake needs no lease, and lasts until its deadline", () => {
  const delivered = afterReceipt(wake(), { state: "delivered" }, 1, 5);
  expect(asOf(delivered, 59_999).state).toBe("delivered");
  expect(asOf(delivered, 60_000).state).toBe("uncertain");
});

test("time does not move a settled wake", () => {
  for (const state of ["consumed", "unavailable", "uncertain"] as const) {
    expect(asOf(wake({ state }), 1e9).state).toBe(state);
  }
});
