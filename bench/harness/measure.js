import assert from "node:assert/strict";

/** Milliseconds on a clock that all processes of one machine share. */
export const now = () => Number(process.hrtime.bigint() / 1000n) / 1000;

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const perSecond = async (count, work) => (count * 1000) / (await timed(work));

/** Runs each contender once a round, starting with another each time, so that drift and noise fall on all. */
export async function interleave({ rounds, warmUp = 0 }, contenders) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      const sample = await contenders[name]();
      if (round >= warmUp) samples[name].push(sample);
    }
  }
  return samples;
}

export function quantile(samples, part) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * part;
  const [below, above] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below + (above - below) * (at % 1);
}

export const median = (samples) => quantile(samples, 0.5);
export const pluck = (samples, field) => samples.map((sample) => sample[field]);

export function series(name, unit, samples) {
  assert.ok(samples.length > 0 && samples.every(Number.isFinite), `${name} has no sound samples`);
  const [min, q1, middle, q3, max] = [0, 0.25, 0.5, 0.75, 1].map((part) => quantile(samples, part));
  return { name, unit, median: middle, q1, q3, min, max, count: samples.length };
}

/** A figure against `{ atLeast }` or `{ atMost }`. Without a target it only informs. */
export function figure(name, value, unit, target) {
  if (!target) return { name, value, unit };
  const { atLeast = -Infinity, atMost = Infinity } = target;
  return { name, value, unit, target, met: value >= atLeast && value <= atMost };
}

export const ratio = (name, ours, theirs, target) => figure(name, ours.median / theirs.median, "×", target);
