import type { BrowseOptions, BrowseResult } from "@linear-inbox/host";

const PAGE = 50;
const LONGEST_PAGE = 200;
/** Each `browse` examines only so many records, and lets a poll use the database before the next. */
const MAX_CALLS = 5;
const MAX_GATHERED_LENGTH = 5_000_000;

/** Which part of the log is wanted. All but `before` and `after` come from a live update, which must not move the reader. */
interface Place {
  before: number | undefined;
  /** The top of the page that “Newer” was pressed on. The list ends above it, so that no card comes twice. */
  after: number | undefined;
  /** The last card on the page. It stays there, however many arrive. */
  through: number | undefined;
  /** The newest card that the reader has had in sight. */
  seen: number | undefined;
  /** Whether what came after `seen` is only counted. */
  hold: boolean;
}

export interface Listing {
  /** Newest first. */
  cards: BrowseResult["entries"];
  /** The `before` of the older page, if there may be one. */
  older: number | undefined;
  /** Whether the search gave up there, with room left on the page. */
  stoppedEarly: boolean;
  /** The `before` of the newer page, unless that is the newest. */
  newer: number | undefined;
  /** The matches above `seen` or `before`, counted up to a page. */
  arrivals: { count: number; capped: boolean };
}

export const NO_CARDS: Listing = {
  cards: [],
  older: undefined,
  stoppedEarly: false,
  newer: undefined,
  arrivals: { count: 0, capped: false },
};

export type Browse = (options: BrowseOptions) => Promise<BrowseResult>;

/** Browses on until the page is full, so that a rare match needs no paging. */
async function gather(
  browse: Browse,
  range: BrowseOptions,
  limit: number,
  signal: AbortSignal,
): Promise<BrowseResult> {
  const edge = range.after === undefined ? "before" : "after";
  const entries: BrowseResult["entries"] = [];
  let length = 0;
  let next = range[edge];
  for (let calls = 0; calls < MAX_CALLS && !signal.aborted; calls++) {
    const page = await browse({ [edge]: next, limit: limit - entries.length });
    entries.push(...page.entries);
    next = page.next;
    if (next === undefined || entries.length === limit) break;
    // A page of huge records ends early, and more of them would only fill the memory.
    length += JSON.stringify(page.entries).length;
    if (length > MAX_GATHERED_LENGTH) break;
  }
  return { entries, next };
}

/** The `before` of the page that follows `top`, unless that is the newest. */
export async function pageAbove(
  browse: Browse,
  top: number,
  signal: AbortSignal,
): Promise<number | undefined> {
  return beforeOf(await gather(browse, { after: top }, PAGE, signal));
}

function beforeOf({ next }: BrowseResult): number | undefined {
  return next === undefined ? undefined : next + 1;
}

/** The cards of one page of the inbox, and what lies on either side of them. */
export async function listCards(
  browse: Browse,
  { before, after = 0, through, seen, hold }: Place,
  signal: AbortSignal,
): Promise<Listing> {
  const top = before ? before - 1 : seen;
  const above = top === undefined ? undefined : await gather(browse, { after: top }, PAGE, signal);
  const newer = above && beforeOf(above);
  // At most a page of new records joins the list, so that a flood cannot push the reader's cards off it.
  const ceiling = before ?? (hold && seen ? seen + 1 : newer);
  const { entries, next } = await gather(browse, { before: ceiling }, through ? LONGEST_PAGE : PAGE, signal);
  const cards = entries.filter(
    ({ record: { seq } }, at) => seq > after && (at < PAGE || seq >= (through ?? 0)),
  );
  const isCut = cards.length < entries.length;
  return {
    cards,
    older: isCut ? (cards.at(-1)?.record.seq ?? after + 1) : next,
    stoppedEarly: !isCut && next !== undefined && cards.length < PAGE,
    newer,
    arrivals: { count: above?.entries.length ?? 0, capped: newer !== undefined },
  };
}
