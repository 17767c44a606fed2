import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { startChild } from "../harness/children.js";
import { figure, pluck, series } from "../harness/measure.js";
import { ANSWER_MS, REAL_EVERY } from "../harness/metered-source.js";
import { number } from "../harness/report.js";

export const title = "notification to wake, on a virtual clock";

const SETUPS = {
  adaptive: { schedule: "adaptive", working: 0 },
  "adaptive with three agents at work": { schedule: "adaptive", working: 3 },
  "every 30 s": { schedule: "30s", working: 0 },
  "every 5 m": { schedule: "*/5 * * * *", working: 0 },
};
const TARGETS = { idle: { atMost: 5 }, talking: { atMost: 1.5 }, share: { atMost: 25 } };
const MAX_PROCESSES = 8;

/** Virtual time does not see the disk, so these databases may be in memory. */
const quickFolder = (scope) => scope.folder(existsSync("/dev/shm") ? "/dev/shm" : tmpdir());

async function liveAll(scope, days) {
  const folder = quickFolder(scope);
  const left = [...days.entries()];
  const lived = [];
  async function work() {
    const call = startChild(scope, "virtual-day.js");
    for (let next = left.shift(); next; next = left.shift()) {
      const [n, day] = next;
      const database = join(folder, String(n), "inbox.db");
      lived.push({ ...day, ...(await call("live", { ...day, database })) });
      rmSync(dirname(database), { recursive: true });
    }
  }
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MAX_PROCESSES) }, work));
  return lived;
}

function summarise(name, days, targets = {}) {
  const idle = series(`${name}, when idle`, "s", pluck(days, "idle").flat());
  const talking = series(`${name}, in a conversation`, "s", pluck(days, "conversation").flat());
  const share = (quota) => {
    const highest = Math.max(...days.map(({ busiest, limits }) => (100 * busiest[quota]) / limits[quota]));
    return figure(`${name}, share of ${quota} in the busiest hour`, highest, "%", targets.share);
  };
  const medians = [
    figure(`median, ${idle.name}`, idle.median, "s", targets.idle),
    figure(`median, ${talking.name}`, talking.median, "s", targets.talking),
  ];
  return {
    series: [idle, talking],
    figures: [...medians.filter(({ target }) => target), share("requests"), share("complexity")],
  };
}

export async function measure({ quick, scope }) {
  const [count, hours] = quick ? [1, 3] : [20, 24];
  const plan = Object.entries(SETUPS).flatMap(([name, setup]) =>
    Array.from({ length: count }, (_, n) => ({ name, ...setup, hours, seed: n + 1 })),
  );
  const days = await liveAll(scope, plan);
  const audits = Math.min(...pluck(days, "audits"));
  assert.ok(audits >= hours - 2, `a day had only ${audits} audits`);
  const parts = Object.entries(SETUPS).map(([name, { schedule }]) =>
    summarise(
      name,
      days.filter((day) => day.name === name),
      schedule === "adaptive" ? TARGETS : {},
    ),
  );
  const { idleCost, limits } = days.find(({ working }) => working === 0);
  const requests = pluck(days, "requests").reduce((sum, n) => sum + n);
  return {
    method: `Simulated: ${count} seeded ${quick ? `day of ${hours} hours` : "days"} for each schedule, ${number(requests)} requests in all. A day
      has ten conversations of five comments 20 s apart; the first of each counts as idle. The scheduler, store and
      wake code are real, with no coalescing window. Time is virtual: an answer takes ${ANSWER_MS} ms, and computing
      and commits take none. The audit is on. Each poll that has something to find or an audit to make, and one idle poll in ${REAL_EVERY}, runs the real
      source on an in-process simulator; the other idle polls are charged what those cost (1 request of
      ${number(limits.requests)} an hour, ${idleCost} points of ${number(limits.complexity)}). With agents at work, each poll also reads three issues. The receiver waits in
      each() from each comment until it has it. The busiest hour is any sliding one.`,
    series: pluck(parts, "series").flat(),
    figures: pluck(parts, "figures").flat(),
  };
}
