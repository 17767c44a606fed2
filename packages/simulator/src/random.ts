import { createHash } from "node:crypto";

/** Randomness that a seed replays. */
export interface Random {
  /** An integer from 0 up to, but not including, `limit`. */
  below(limit: number): number;
  hex(length: number): string;
  uuid(): string;
  shuffle<T>(items: readonly T[]): T[];
}

/** Streams of one seed are independent, so making a request never changes the next id. */
export function createRandom(seed: number, stream: string): Random {
  let block = createHash("sha512").update(`${seed}:${stream}`).digest();
  let offset = 0;

  function take(bytes: number): Buffer {
    if (offset + bytes > block.length) {
      block = createHash("sha512").update(block).digest();
      offset = 0;
    }
    offset += bytes;
    return block.subarray(offset - bytes, offset);
  }

  const below = (limit: number): number => take(4).readUInt32BE() % limit;
  const hex = (length: number): string =>
    take(Math.ceil(length / 2))
      .toString("hex")
      .slice(0, length);

  return {
    below,
    hex,
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-${"89ab".charAt(below(4))}${hex(3)}-${hex(12)}`,
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: below(2 ** 32) }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
