import { MINUTE, SECOND } from "@linear-inbox/core";
import { linear } from "@linear-inbox/host";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { keysOf } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

const late = fc.constantFrom(0, 0, MINUTE);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ kind: fc.constantFrom("comment", "assign", "mention"), late, alsoLate: late }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("poll", "race", "stop", "read", "import") }) },
  {
    weight: 1,
    arbitrary: fc.record({ kind: fc.constant("wait"), ms: fc.constantFrom(1, 40 * SECOND, 5 * MINUTE) }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constant("fail"),
      fault: fc.constantFrom(
        "outage",
        "drop",
        "cut-off",
        "throttled",
        "quota-spent",
        "wrong-key",
        "bad-argument",
      ),
      skip: fc.nat(2),
      times: fc.constantFrom(1, 5),
    }),
  },
);

/** Two inboxes on one database, as two processes would be. */
async function world(engine) {
  const database = await newDatabase(engine);
  const simulator = await newSimulator({ now: database.clock.now });
  // The client's waits between tries take no time.
  const clock = {
    now: database.clock.now,
    setTimer: (callback, ms) => database.clock.setTimer(callback, ms <= 2 * SECOND ? 0 : ms),
  };
  const open = () =>
    newInbox(database, {
      clock,
      sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, batchSize: 2 })],
    });
  return { simulator, advance: database.advance, inbox: await open(), rival: await open() };
}

describe.each(engines)("on %s", (engine) => {
  test("any interleaving of arrivals, polls and failures stores each notification once", async () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
      const { simulator, advance, inbox, rival } = await world(engine);
      const consumer = await inbox.consumer();
      const expected = new Map();
      const taken = [];
      const actions = {
        comment: ({ late }) =>
          expected.set(`comment:${simulator.comment({ visibleAfterMs: late }).comment.id}`, "commented"),
        assign: ({ late }) =>
          expected.set(`notification:${simulator.assign({ visibleAfterMs: late }).id}`, "assigned"),
        mention({ late, alsoLate }) {
          const { mention } = simulator.mention({
            mentionVisibleAfterMs: late,
            commentVisibleAfterMs: alsoLate,
          });
          expected.set(`comment:${mention.comment.id}`, "mentioned");
        },
        poll: () => inbox.sync({ force: true }),
        import: () => inbox.sync({ force: true, since: "1d" }),
        race: () => Promise.all([inbox.sync({ force: true }), rival.sync({ force: true })]),
        stop() {
          const stopping = new AbortController();
          return inbox.sync({ force: true, signal: stopping.signal, onProgress: () => stopping.abort() });
        },
        read: async () => taken.push(...(await consumer.read({ ack: true, limit: 1000 })).records),
        wait: ({ ms }) => advance(ms),
        fail: ({ fault, skip, times }) => simulator.fail(fault, { skip, times }),
      };

      await inbox.sync();
      for (const step of steps) await actions[step.kind](step);
      simulator.recover();
      await advance(MINUTE);
      expect((await actions.poll()).runs).toMatchObject([{ outcome: "ok" }]);
      await actions.read();

      const stored = await inbox.history({ limit: 1000 });
      expect(stored.map(({ key, event }) => [key, event]).sort()).toEqual([...expected].sort());
      const replaced = new Set(taken.map(({ supersedes }) => supersedes));
      expect(keysOf(taken.filter(({ seq }) => !replaced.has(seq)))).toEqual(keysOf(stored.reverse()));
      await Promise.all([inbox.close(), rival.close(), simulator.close()]);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});
