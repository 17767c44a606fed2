import assert from "node:assert/strict";
import { join } from "node:path";
import { linear, openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { figure } from "../harness/measure.js";
import { number } from "../harness/report.js";
import { virtualClock } from "../harness/virtual-clock.js";

export const title = "what the audit adds to a day's requests";

const START = Date.parse("2026-01-05T00:00:00Z");
const HOUR_MS = 3_600_000;
const HOURS = 24;

/** What the second of two like days costs an hour. It then checks whether a late notification is found. */
async function hourlyCost(scope, { audit, perHour, pollsPerHour }) {
  const clock = virtualClock(START);
  const simulator = createSimulator({ now: clock.now });
  const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, audit });
  const database = join(scope.folder(), "inbox.db");
  const inbox = await openInbox({ database, clock, fetch: simulator.fetch, sources: [source] });
  async function live(hours, arrivals) {
    let stored = 0;
    for (let poll = 0; poll < hours * pollsPerHour; poll++) {
      for (let n = 0; poll % pollsPerHour === 0 && n < arrivals; n++) simulator.assign();
      await clock.runTo(clock.now() + HOUR_MS / pollsPerHour);
      const [run] = (await inbox.sync()).runs;
      assert.equal(run.outcome, "ok");
      stored += run.stored;
    }
    return stored;
  }
  await inbox.sync();
  await live(HOURS, perHour);
  simulator.requests.length = 0;
  assert.equal(await live(HOURS, perHour), HOURS * perHour);
  const requests = simulator.requests.splice(0);
  simulator.assign({ visibleAfterMs: 1.5 * HOUR_MS });
  assert.equal(await live(3, 0), audit === false ? 0 : 1);
  await inbox.close();
  const points = requests.reduce((sum, { complexity }) => sum + complexity, 0);
  return { requests: requests.length / HOURS, points: points / HOURS };
}

export async function measure({ quick, scope }) {
  const pollsPerHour = quick ? 2 : 12;
  const figures = [];
  for (const perHour of [0, quick ? 2 : 50]) {
    const name = perHour === 0 ? "a quiet day" : `a day of ${number(HOURS * perHour)} notifications`;
    const on = await hourlyCost(scope, { perHour, pollsPerHour });
    const off = await hourlyCost(scope, { audit: false, perHour, pollsPerHour });
    const target = perHour === 0 ? { atMost: 1 } : undefined;
    figures.push(
      figure(`more requests an hour, ${name}`, on.requests - off.requests, "requests", target),
      figure(`more complexity an hour, ${name}`, on.points - off.points, "points"),
    );
  }
  return {
    method: `Simulated, on a virtual clock: the real source and store, with ${pollsPerHour} polls an hour, with the
      default audit and with none. The simulator counts the requests of the second of two like days. Afterwards a
      notification becomes visible 90 minutes late, and must be stored with the audit and missed without it.`,
    series: [],
    figures,
  };
}
