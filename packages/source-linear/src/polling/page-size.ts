import { MAX_PAGE_SIZE } from "./queries.js";

const GROWTH = 1.15;
const SAFE_SHARE = 0.8;

/** How many full rows to ask for. Where Linear cuts an answer off is only known by trying. */
interface PageSize {
  rows: number;
  /** Up to here it grows quickly, and beyond by one row a request. */
  safe: number;
}

export const FULL_PAGE: PageSize = { rows: MAX_PAGE_SIZE, safe: MAX_PAGE_SIZE };

export function grown({ rows, safe }: PageSize): PageSize {
  const next = Math.max(rows + 1, Math.min(safe, Math.ceil(rows * GROWTH)));
  return { rows: Math.min(MAX_PAGE_SIZE, next), safe };
}

/** A half that is cut off again points to one large row, which says nothing of the pages after it. */
export function halved({ safe }: PageSize, cutOffRows: number, wasHalf: boolean): PageSize {
  return { rows: Math.ceil(cutOffRows / 2), safe: wasHalf ? safe : Math.floor(cutOffRows * SAFE_SHARE) };
}
