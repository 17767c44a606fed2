import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { startDaemon } from "../harness/daemon.js";
import { startLinear } from "../harness/linear.js";
import { figure, interleave, pluck, series } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { scoped } from "../harness/scope.js";
import { until } from "../harness/until.js";

export const title = "one daemon serving many accounts, on Postgres";
export const needsPostgres = true;

const UNDEFINED_TABLE = "42P01";
const STAGGER_MS = 500;
const MEASURES = [
  { name: "CPU time", field: "cpuMs", unit: "ms", target: { atMost: 1.25 } },
  { name: "peak memory", field: "peakKiB", unit: "KiB", target: { atMost: 1.25 } },
  { name: "live heap", field: "heapKiB", unit: "KiB" },
];

/** What a daemon has used once each account has made `polls` polls, and has stored one comment. */
async function usageWith(scope, { server, linear, polls, seconds }, accounts) {
  const keys = await linear.call("addAccounts", accounts);
  const { schema, database } = server.newSchema(scope);
  const common = { enabled: true, schedule: `${seconds}s`, api_url: linear.account.apiUrl };
  const sync = Object.fromEntries(keys.map((key, n) => [`linear:a${n}`, { ...common, api_key: key }]));
  const daemon = startDaemon(scope, { database, sync });

  const finished = `select count(*)::int from ${schema}.runs where outcome in ('baseline', 'ok') group by source`;
  async function everyAccountHas(runs) {
    daemon.assertRunning();
    const rows = await server.query(finished).catch((error) => {
      if (error.code !== UNDEFINED_TABLE) throw error;
      return [];
    });
    return rows.length === accounts && rows.every(({ count }) => count >= runs) && pluck(rows, "count");
  }
  await until("the baselines", () => everyAccountHas(1), 100);
  const comments = await linear.call("commentForEach", keys);
  const records = () => server.query(`select source, key from ${schema}.records`);
  await until("the comments", async () => (await records()).length >= accounts, 100);
  const counts = await until("the polls", () => everyAccountHas(polls), 100);
  const usage = await daemon.ask("usage");

  // On a slow machine the first accounts can be a poll ahead, which only counts against the daemon.
  const extra = counts.reduce((sum, count) => sum + count - polls, 0);
  assert.ok(extra <= 0.02 * accounts * polls, "the machine is too busy to keep the accounts in step");
  const stored = await records();
  assert.deepEqual(
    Object.fromEntries(stored.map(({ source, key }) => [source, key])),
    Object.fromEntries(comments.map((id, n) => [`linear:a${n}`, `comment:${id}`])),
  );
  return usage;
}

function compare({ name, field, unit, target }, sizes, usages) {
  const totals = sizes.map((size, n) => series(`${name}, ${size} accounts`, unit, pluck(usages[n], field)));
  const [early, late] = [0, 1].map((n) => {
    const added = (totals[n + 1].median - totals[n].median) / (sizes[n + 1] - sizes[n]);
    return figure(`${name} per account, ${sizes[n]} to ${sizes[n + 1]}`, added, unit);
  });
  const growth = figure(`${name} per account, later / earlier`, late.value / early.value, "×", target);
  // A divisor lost in the noise must not pass.
  if (target && early.value <= 0) growth.met = false;
  return { series: totals, figures: [early, late, growth] };
}

export async function measure({ quick, scope, postgres }) {
  const { sizes, rounds, copies, ...pace } = quick
    ? { sizes: [2, 10, 40], rounds: 1, copies: 1, polls: 2, seconds: 2 }
    : { sizes: [2, 20, 200], rounds: 3, copies: 3, polls: 3, seconds: 5 };
  const setting = { server: await openServer(scope, postgres), linear: await startLinear(scope), ...pace };
  const trial = (accounts) => scoped((inner) => usageWith(inner, setting, accounts));

  // The small daemons mostly sleep, and their difference is the noisy one, so several run side by side.
  const sideBySide = () =>
    Promise.all(
      Array.from({ length: 2 * copies }, (_, n) =>
        setTimeout(n * STAGGER_MS).then(() => trial(sizes[n % 2])),
      ),
    );
  const runs = await interleave({ rounds }, { small: sideBySide, large: () => trial(sizes[2]) });
  const small = (which) => runs.small.flat().filter((_, n) => n % 2 === which);
  const parts = MEASURES.map((what) => compare(what, sizes, [small(0), small(1), runs.large]));
  return {
    method: `The built run command, fresh each time, measured when each account has made ${pace.polls} polls
      ${pace.seconds} s apart and stored one comment. Only the daemon is counted, not Postgres or the simulator. The
      first accounts also pay for warming Node up, which lowers the ratios of CPU time and peak memory.`,
    series: pluck(parts, "series").flat(),
    figures: pluck(parts, "figures").flat(),
  };
}
