import { systemClock } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { gate } from "../../../test/support/feed.js";
import { Receipts } from "../src/receipts.js";
import { RunningWakes } from "../src/running-wakes.js";

test("the end of an attempt that was given up does not stand for the next attempt in the same process", async () => {
  const gates = [gate(), gate()];
  const unsettled = new Set();
  const claimant = {
    consumer: "coder",
    rules: { timeoutMs: 60_000, feedback: [] },
    client: {
      unsettled,
      service: { signal: new AbortController().signal },
      noteTaken: (id) => unsettled.add(id),
    },
    receiver: {
      kind: "function",
      call: ({ attempt }) => gates[attempt - 1].opened.then(() => ({ state: "consumed" })),
    },
  };
  const wakeAt = (attempt) => ({
    id: "wake_1",
    attempt,
    seqs: [],
    holder: "me",
    state: "offered",
    issue: null,
  });
  const receipts = new Receipts("me", String);
  const held = new RunningWakes({
    holder: "me",
    runtime: { clock: systemClock },
    receipts,
    onAnswer() {},
  });
  const start = (attempt) =>
    held.start({ claimant, wake: wakeAt(attempt), lane: { dir: null }, records: [] });

  start(1);
  held.follow(["wake_1"], [wakeAt(2)]);
  start(2);
  held.noteStored(receipts.all(), [wakeAt(2)]);
  expect([...unsettled]).toEqual(["wake_1"]);

  gates[1].open();
  await expect.poll(() => receipts.all()).toMatchObject([{ attempt: 2 }]);
  gates[0].open();
  await new Promise(setImmediate);
  expect(receipts.all()).toMatchObject([{ attempt: 2, receipt: { state: "consumed" } }]);
});
