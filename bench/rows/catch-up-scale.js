import { startBacklog } from "../harness/backlog.js";
import { interleave, pluck, ratio, series } from "../harness/measure.js";
import { number } from "../harness/report.js";

export const title = "a catch-up ten times as long";

export async function measure({ quick, scope }) {
  const sizes = quick ? { large: 1000, small: 100 } : { large: 20_000, small: 2000 };
  const [large, small] = await Promise.all([
    startBacklog(scope, sizes.large),
    startBacklog(scope, sizes.small),
  ]);
  const runs = await interleave(
    { rounds: quick ? 1 : 3 },
    {
      large: large.catchUp,
      small: small.catchUp,
    },
  );
  const both = (what, unit, field) =>
    Object.entries(sizes).map(([name, size]) =>
      series(`${number(size)} notifications, ${what}`, unit, pluck(runs[name], field)),
    );
  const [times, memory] = [both("time", "ms", "ms"), both("peak memory", "MiB", "peakMiB")];
  return {
    method: `The workload of catch-up, in a fresh process each time. The time is that of sync(); the memory is the
      whole process's peak resident size.`,
    series: [...times, ...memory],
    figures: [
      ratio("large / small, time", ...times, { atMost: 12 }),
      ratio("large / small, peak memory", ...memory, { atMost: 1.5 }),
    ],
  };
}
