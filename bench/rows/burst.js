import assert from "node:assert/strict";
import { join } from "node:path";
import { linear, openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { figure, ratio, series } from "../harness/measure.js";
import { ANSWER_MS } from "../harness/metered-source.js";
import { number } from "../harness/report.js";
import { virtualClock } from "../harness/virtual-clock.js";

export const title = "a stop, and the cost of feedback, after many assignments at once";

const START = Date.parse("2026-01-05T00:00:00Z");
const HOUR_MS = 3_600_000;
const STOPS = 15;
/** More than the minute in which polls are quick, and out of step with them. */
const APART_MS = 71_530;
const PLACES = 3;
const isFeedback = ({ query, operationName }) =>
  query.startsWith("mutation") || operationName === "WriteTargets";

/** Some issues are at work until they are stopped. Then `count` more are assigned, and each takes `workMs` to three times that. */
async function live(scope, count, workMs) {
  const clock = virtualClock(START);
  const simulator = createSimulator({ now: clock.now, seed: 1 });
  const pause = (ms) => new Promise((resolve) => clock.setTimer(resolve, ms));
  const watched = Array.from({ length: STOPS }, () => simulator.addIssue());
  const heardAt = new Map();
  const answered = new Set();
  async function handler({ records: [{ scope }], context }, { signal }) {
    if (watched.some(({ id }) => id === scope.issue.id)) {
      await new Promise((resolve) => signal.addEventListener("abort", resolve));
      return void heardAt.set(scope.issue.id, clock.now());
    }
    assert.ok(context, "a wake had no context");
    answered.add(scope.issue.id);
    await pause(workMs * (1 + 2 * ((answered.size * 0.618) % 1)));
    return { reply: "Done." };
  }
  // Each stop frees a place, so the agent gets faster as they come.
  const wake = { handler, per: "issue", coalesce: 0, concurrency: STOPS + PLACES, timeout: "2h" };
  const inbox = await openInbox({
    database: join(scope.folder(), "inbox.db"),
    clock,
    fetch: (...request) =>
      clock.now() === START
        ? simulator.fetch(...request)
        : pause(ANSWER_MS).then(() => simulator.fetch(...request)),
    sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, schedule: "adaptive" })],
    consumers: { coder: { wake: { ...wake, feedback: ["seen", "start", "reply"] } } },
  });
  await inbox.sync();
  for (const issue of watched) simulator.assign({ issue });
  inbox.start();
  await clock.runTo(START + 120_000);

  simulator.requests.length = 0;
  for (let n = 0; n < count; n++) simulator.assign({ issue: simulator.addIssue() });
  const saidAt = [];
  for (const [n, issue] of watched.entries()) {
    await clock.runTo(START + 130_000 + n * APART_MS);
    simulator.comment({ issue, body: "stop" });
    saidAt.push(clock.now());
  }
  const shown = () => [simulator.stateChanges.length - STOPS, simulator.comments.length - STOPS];
  do await clock.runTo(clock.now() + 60_000);
  while (shown().some((made) => made < count) && clock.now() < START + 3 * HOUR_MS);
  assert.deepEqual(shown(), [count, count]);
  assert.equal(simulator.reactions.filter(({ issue }) => issue).length, STOPS + count);
  const requests = simulator.requests.filter(isFeedback).length;
  await inbox.close();
  return { delays: watched.map(({ id }, n) => (heardAt.get(id) - saidAt[n]) / 1000), requests };
}

export async function measure({ quick, scope }) {
  const idle = series("stop heard, on an idle inbox", "s", (await live(scope, 0, 0)).delays);
  const all = [idle];
  const figures = [];
  for (const count of quick ? [20] : [100, 1000]) {
    const { delays, requests } = await live(scope, count, 2000);
    const busy = series(`stop heard, after ${number(count)} assignments`, "s", delays);
    all.push(busy);
    figures.push(
      ratio(`${number(count)}: median stop / that when idle`, busy, idle, { atMost: 1.5 }),
      figure(`${number(count)}: slowest stop / that when idle`, busy.max / idle.max, "×", { atMost: 1.5 }),
      figure(`${number(count)}: feedback requests an issue`, requests / count, "", { atMost: 2 }),
    );
  }
  const { requests } = await live(scope, 100, 60_000);
  figures.push(figure("100, at 1 to 3 minutes each: requests an issue", requests / 100, "", { atMost: 2 }));
  return {
    method: `Simulated, on a virtual clock: the real source, scheduler, store, wakes and outbox, with an in-process simulator that
      enforces the quota and answers in ${ANSWER_MS} ms. The schedule is adaptive. ${STOPS} issues are at work, and get a comment
      that says stop ${Math.round(APART_MS / 1000)} s apart, the first 10 s after the assignments. The time is from that comment to the receiver's
      signal. The assigned issues take 2 to 6 s each, ${PLACES} at once and one more after each stop. Each has its context fetched,
      and gets a reaction, a move and an answer. Feedback's requests include its look-ups.`,
    series: all,
    figures,
  };
}
