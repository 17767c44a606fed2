import { InboxError } from "@linear-inbox/core";
import type { Context } from "hono";
import { isOwnRequest } from "../guards.js";
import type { Site } from "../site.js";
import { problemPage } from "../views/problem.js";
import { LISTED_LANES } from "../views/wakes/lanes.js";
import { workPage } from "../views/wakes/overview.js";
import { type ReceiptFilters, receiptsPage, STATE_FILTERS, stateFilterOf } from "../views/wakes/receipts.js";
import { wakePage } from "../views/wakes/wake.js";
import { frameOf } from "./pages.js";

/** Retry all names each of them, and a form has a limit. */
const LISTED_UNCERTAIN = 50;
const LATEST_RECEIPTS = 10;
const RECEIPTS_PAGE = 50;
const MAX_TEXT = 200;

export async function showWork(c: Context, site: Site): Promise<Response> {
  const { inbox } = site;
  const frame = await frameOf(c, site);
  const hasLongQueue = frame.status.consumers.some(({ queued }) => queued.first.length < queued.lanes);
  const [consumers, undecided, latest] = await Promise.all([
    hasLongQueue ? inbox.consumers({ queuedLanes: LISTED_LANES }) : frame.status.consumers,
    // Oldest first, so that a new one moves no row that is already there.
    inbox.wakes({ undecided: true, after: 0, limit: LISTED_UNCERTAIN }),
    inbox.wakes({ limit: LATEST_RECEIPTS }),
  ]);
  return c.html(workPage(frame, { consumers, undecided: undecided.reverse(), latest }));
}

export async function showReceipts(c: Context, site: Site): Promise<Response> {
  const { inbox } = site;
  const frame = await frameOf(c, site);
  const text = (name: string): string | undefined =>
    c.req.query(name)?.replaceAll("\0", "").trim().slice(0, MAX_TEXT) || undefined;
  const position = (name: string): number | undefined =>
    /^\d{1,15}$/.test(text(name) ?? "") ? Number(text(name)) : undefined;
  const filters: ReceiptFilters = {
    consumer: text("consumer")?.toLowerCase(),
    state: stateFilterOf(text("state")?.toLowerCase()),
    issue: text("issue"),
  };
  const counts = await inbox.wakeCounts();
  // A link may outlive its consumer.
  const isKnown = !filters.consumer || frame.status.consumers.some(({ name }) => name === filters.consumer);
  // Another site's link or image must not spend the quota.
  const offline = !isOwnRequest(c);
  const find = async (page: { before?: number | undefined; after?: number | undefined; limit: number }) => {
    if (!isKnown) return [];
    const found = [];
    for (const state of filters.state ? STATE_FILTERS[filters.state] : [undefined])
      found.push(...(await inbox.wakes({ ...filters, ...page, state, offline })));
    found.sort((a, b) => b.position - a.position);
    return page.after === undefined ? found.slice(0, page.limit) : found.slice(-page.limit);
  };

  const before = position("before");
  const wakes = await find({ before, after: position("after"), limit: RECEIPTS_PAGE });
  const [newest, oldest] = [wakes[0]?.position, wakes.at(-1)?.position];
  const hasNewer = newest !== undefined && (await find({ after: newest, limit: 1 })).length > 0;
  const hasOlder = oldest !== undefined && (await find({ before: oldest, limit: 1 })).length > 0;
  const isPaged = (before ?? position("after")) !== undefined;
  return c.html(receiptsPage(frame, { filters, counts, wakes, isPaged, hasNewer, hasOlder }));
}

export async function showWake(c: Context, site: Site): Promise<Response> {
  const frame = await frameOf(c, site);
  try {
    return await c.html(wakePage(frame, await site.inbox.describeWake(c.req.param("id") ?? "")));
  } catch (error) {
    if (!(error instanceof InboxError) || error.code !== "usage") throw error;
    const fix = "An old wake leaves the log, and an unavailable one is replaced by the next try.";
    const back = { path: "/wakes", label: "See the receipts" };
    return c.html(problemPage(site, "No such wake", { message: error.message, fix }, back), 404);
  }
}
