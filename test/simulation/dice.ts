import { createRandom } from "../../packages/simulator/src/random.js";

/** Every choice in a history comes from here. */
export interface Dice {
  fraction(): number;
  /** Both ends included. */
  between(least: number, most: number): number;
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
  weighted<K extends string>(weights: Record<K, number>): K;
}

export function createDice(seed: number): Dice {
  const random = createRandom(seed, "history");
  const fraction = (): number => random.below(2 ** 32) / 2 ** 32;
  function pick<T>(items: readonly T[]): T {
    const item = items[random.below(items.length)];
    if (item === undefined) throw new Error("there is nothing to pick from");
    return item;
  }
  return {
    fraction,
    between: (least, most) => least + random.below(most - least + 1),
    chance: (probability) => fraction() < probability,
    pick,
    weighted: <K extends string>(weights: Record<K, number>) =>
      pick((Object.keys(weights) as K[]).flatMap((key) => Array<K>(weights[key]).fill(key))),
  };
}
