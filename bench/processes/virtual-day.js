// Lives through one day of conversations on a virtual clock.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { meteredSource } from "../harness/metered-source.js";
import { serve } from "../harness/serve.js";
import { virtualClock } from "../harness/virtual-clock.js";
import { addIssues, commentText } from "../harness/workload.js";

const START = Date.parse("2026-01-05T00:00:00Z");
const HOUR_MS = 3_600_000;
const CONVERSATIONS = 10;
const COMMENTS = 5;
const APART_MS = 20_000;
/** Room for a conversation to end and for the slowest schedule to find it. */
const QUIET_MS = 7 * 60_000;

const seeded = (...seed) => createHash("sha256").update(seed.join()).digest().readUInt32BE() / 2 ** 32;

/** One conversation begins at a random moment in each tenth of the day. */
function planDay(seed, hours) {
  const slot = (hours * HOUR_MS) / CONVERSATIONS;
  return Array.from({ length: CONVERSATIONS }, (_, conversation) => {
    const first = START + Math.floor(conversation * slot + seeded(seed, conversation) * (slot - QUIET_MS));
    return Array.from({ length: COMMENTS }, (_, turn) => ({
      conversation,
      turn,
      at: first + turn * APART_MS,
    }));
  }).flat();
}

async function live({ seed, schedule, hours, working, database }) {
  const clock = virtualClock(START);
  const simulator = createSimulator({ now: clock.now, seed });
  const issues = addIssues(simulator);
  const meter = meteredSource(simulator, clock, schedule);
  // Real receivers would renew their leases all day, so the poll is only told of their issues.
  const watched = issues.slice(0, working).map(({ id }) => ({ id, isBlocked: false }));
  const atWork = working > 0 && { watched, stops: ["unassigned", "closed"], asides: true };
  const source = { ...meter.source, poll: (context) => meter.source.poll({ ...context, ...atWork }) };
  const inbox = await openInbox({ database, clock, sources: [source] });
  const agent = await inbox.consumer("agent");
  // The baseline also loads the client, which the clock would not wait for.
  await inbox.sync();
  meter.startTiming();
  const faults = [];
  inbox.start({ onRun: (run) => run.outcome === "ok" || faults.push(run.error ?? run.outcome) });

  const awaited = [];
  const latencies = { idle: [], conversation: [] };
  // A waiting receiver looks at the database each second, which would be most of this process's work.
  // So it is attached only while a comment is on its way.
  function receive() {
    const done = new AbortController();
    function handler(record) {
      const { key, turn, at } = awaited.shift();
      if (record.key === key) latencies[turn === 0 ? "idle" : "conversation"].push((clock.now() - at) / 1000);
      if (awaited.length === 0) done.abort();
    }
    return agent.each(handler, { signal: done.signal });
  }

  for (const { conversation, turn, at } of planDay(seed, hours)) {
    await clock.runTo(at);
    const { comment } = simulator.comment({ issue: issues[conversation], body: commentText(turn) });
    awaited.push({ key: `comment:${comment.id}`, turn, at });
    if (awaited.length === 1) void receive();
  }
  await clock.runTo(START + hours * HOUR_MS);
  assert.deepEqual(faults, []);
  assert.equal(latencies.idle.length + latencies.conversation.length, CONVERSATIONS * COMMENTS);
  assert.equal((await inbox.wakes({ state: "consumed", limit: 1000 })).length, CONVERSATIONS * COMMENTS);
  await inbox.close();
  return { ...latencies, ...meter.spending() };
}

serve({ live });
