import { InboxError } from "@linear-inbox/core";
import type { Context } from "hono";
import { isOwnRequest } from "../guards.js";
import type { Site } from "../site.js";
import type { Frame } from "../views/layout.js";
import { sourcesPage } from "../views/sources.js";
import { tracePage } from "../views/trace.js";

const CHART_HOURS = 24;
const LISTED = 30;

export async function frameOf(c: Context, { inbox, base, token, outcomes }: Site): Promise<Frame> {
  const status = await inbox.status();
  return {
    base,
    status,
    isFollowedLink: !isOwnRequest(c),
    canSignOut: token !== undefined,
    now: inbox.clock.now(),
    cardOf: (record) => inbox.card(record),
    outcomes: outcomes.take(c.req.query("done")),
  };
}

export async function showSources(c: Context, site: Site): Promise<Response> {
  const frame = await frameOf(c, site);
  const sources = await Promise.all(
    frame.status.sources.map(async (source) => ({
      source,
      hours: await site.inbox.runsByHour(source.name, { hours: CHART_HOURS }),
    })),
  );
  return c.html(sourcesPage(frame, sources, await site.inbox.runs({ eventful: true, limit: LISTED })));
}

export async function showTrace(c: Context, site: Site): Promise<Response> {
  const frame = await frameOf(c, site);
  const target = c.req.query("q")?.replaceAll("\0", "").trim() ?? "";
  // A trace may ask Linear, so another site's link or image only fills the box in.
  if (target === "" || !isOwnRequest(c)) return c.html(tracePage(frame, { target }));
  try {
    const trace = await site.inbox.trace(target, { signal: c.req.raw.signal });
    const { seq } = trace;
    const [found] = seq ? await site.inbox.history({ before: seq + 1, limit: 1 }) : [];
    return c.html(tracePage(frame, { target, trace, record: found?.seq === seq ? found : undefined }));
  } catch (error) {
    if (!(error instanceof InboxError) || error.code !== "usage") throw error;
    const outcomes = [{ tone: "bad", text: error.message, fix: error.fix } as const];
    return c.html(tracePage({ ...frame, outcomes }, { target, refused: true }), 400);
  }
}
