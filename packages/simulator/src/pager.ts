import type { Row } from "./entities.js";
import { badArgument } from "./errors.js";
import { compileFilter, type Filter } from "./filter.js";
import type { SimulatorOptions } from "./options.js";
import { decodeCursor, encodeCursor, type Position, START } from "./page-cursor.js";
import type { Random } from "./random.js";
import type { Entry, OrderBy, Table } from "./table.js";

export const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 250;

export interface PageArguments {
  first?: number | null;
  after?: string | null;
  last?: number | null;
  before?: string | null;
  filter?: Filter | null;
  includeArchived?: boolean | null;
  orderBy?: OrderBy | null;
}

export interface Page<T> {
  nodes: T[];
  pageInfo: {
    hasNextPage: boolean;
    endCursor: string | null;
    hasPreviousPage?: boolean;
    startCursor?: string | null;
  };
}

/** When a listing is made: Linear's time, and the number of this query among its user's. */
export interface Moment {
  now: number;
  turn: number;
}

/** Cuts tables into pages, newest first. */
export class Pager {
  readonly #options: SimulatorOptions;
  readonly #random: Random;
  #lastWasEmpty = false;

  constructor(options: SimulatorOptions, random: Random) {
    this.#options = options;
    this.#random = random;
  }

  page<T extends Row>(
    table: Table<T>,
    args: PageArguments,
    moment: Moment,
    isVisible?: (row: T) => boolean,
  ): Page<T> {
    if (args.last != null || args.before != null) return this.#pageBackward(table, args, moment, isVisible);
    const first = sizeOf("first", args.first);
    const orderBy = args.orderBy ?? "createdAt";
    const after = this.#position(args.after, moment.turn);
    const selection = compileFilter(args.filter ?? {}, moment.now);
    const { createdFrom = -Infinity, createdTo = Infinity } = orderBy === "createdAt" ? selection : {};

    const entries = table.ascending(orderBy, selection.ids);
    const found: Entry<T>[] = [];
    let end = countWhile(entries, ({ row }) => row[orderBy] <= Math.min(after.time, createdTo));
    // One row more than the page holds shows whether there is a next page.
    while (found.length <= first) {
      const time = entries[end - 1]?.row[orderBy];
      if (time === undefined || time < createdFrom) break;
      const start = countWhile(entries, ({ row }) => row[orderBy] < time);
      const ties = this.#arrange(entries.slice(start, end), time === after.time ? after.serial : undefined);
      for (const entry of ties) {
        const { row } = entry;
        if (row.archivedAt !== null && !args.includeArchived) continue;
        if ((isVisible?.(row) ?? true) && selection.test(row) && found.push(entry) > first) break;
      }
      end = start;
    }

    const served = found.slice(0, this.#size(Math.min(first, found.length)));
    const last = served.at(-1);
    const hasNextPage = found.length > served.length;
    const position = last ? { time: last.row[orderBy], serial: last.serial } : after;
    const endCursor = last || hasNextPage ? encodeCursor(position, moment.turn) : null;
    return {
      nodes: served.map(({ row }) => row),
      pageInfo: { hasNextPage, endCursor },
    };
  }

  /** As Relay's specification has it, since what Linear does is not known. */
  #pageBackward<T extends Row>(
    table: Table<T>,
    args: PageArguments,
    { now, turn }: Moment,
    isVisible?: (row: T) => boolean,
  ): Page<T> {
    const orderBy = args.orderBy ?? "createdAt";
    const before = args.before == null ? undefined : this.#position(args.before, turn);
    const selection = compileFilter(args.filter ?? {}, now);
    const newer = table.ascending(orderBy, selection.ids).filter(({ row, serial }) => {
      if (before && (row[orderBy] - before.time || serial - before.serial) <= 0) return false;
      return (
        (row.archivedAt === null || args.includeArchived) && (isVisible?.(row) ?? true) && selection.test(row)
      );
    });
    const served = newer.slice(0, sizeOf("last", args.last)).reverse();
    const cursorOf = (entry: Entry<T> | undefined): string | null =>
      entry ? encodeCursor({ time: entry.row[orderBy], serial: entry.serial }, turn) : null;
    return {
      nodes: served.map(({ row }) => row),
      pageInfo: {
        hasNextPage: before !== undefined,
        endCursor: cursorOf(served.at(-1)),
        hasPreviousPage: newer.length > served.length,
        startCursor: cursorOf(served[0]),
      },
    };
  }

  #position(cursor: string | null | undefined, turn: number): Position {
    if (cursor == null) return START;
    const position = decodeCursor(cursor);
    if (this.#options.pageCursors === "expiring" && position.turn !== turn - 1) {
      throw badArgument("after is a cursor that has expired.");
    }
    return position;
  }

  /** Puts rows of one timestamp in listing order, leaving out those up to the serial `after`. */
  #arrange<T>(ties: Entry<T>[], after: number | undefined): Entry<T>[] {
    switch (this.#options.tieOrder ?? "insertion") {
      case "insertion":
        return ties
          .slice(
            0,
            countWhile(ties, ({ serial }) => serial < (after ?? Infinity)),
          )
          .reverse();
      case "reverse":
        return ties.slice(countWhile(ties, ({ serial }) => serial <= (after ?? -1)));
      case "shuffled": {
        const shuffled = ties.length > 1 ? this.#random.shuffle(ties) : ties;
        return shuffled.slice(shuffled.findIndex(({ serial }) => serial === after) + 1);
      }
    }
  }

  #size(available: number): number {
    if (!this.#options.shortPages || available === 0) return available;
    // Never two empty pages running, so that every walk ends.
    this.#lastWasEmpty = !this.#lastWasEmpty && this.#random.below(5) === 0;
    return this.#lastWasEmpty ? 0 : 1 + this.#random.below(Math.max(1, available - 1));
  }
}

export function sizeOf(name: string, asked: number | null | undefined): number {
  const size = asked ?? DEFAULT_PAGE_SIZE;
  if (size < 1 || size > MAX_PAGE_SIZE) throw badArgument(`${name} must be from 1 to ${MAX_PAGE_SIZE}.`);
  return size;
}

/** The length of the prefix that passes `test`, by binary search. */
function countWhile<T>(sorted: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const item = sorted[middle];
    if (item !== undefined && test(item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
