import { EVENTS } from "@linear-inbox/core";
import type { Context } from "hono";
import { isOwnRequest } from "../guards.js";
import { type Browse, listCards, NO_CARDS, pageAbove } from "../listing.js";
import { link, type Site } from "../site.js";
import { type Filters, inboxPage } from "../views/inbox.js";
import { frameOf } from "./pages.js";

const MAX_TEXT = 200;

function seqOf(text = ""): number | undefined {
  return /^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined;
}

export async function showInbox(c: Context, site: Site): Promise<Response> {
  const frame = await frameOf(c, site);
  const text = (name: string): string | undefined =>
    c.req.query(name)?.replaceAll("\0", "").trim().slice(0, MAX_TEXT) || undefined;
  const filters: Filters = {
    q: text("q"),
    source: text("source"),
    event: EVENTS.find((event) => event === text("event")),
    team: text("team")?.toUpperCase().slice(0, MAX_TEXT),
    unread: text("unread") && "1",
    consumer: frame.status.consumers.find(({ name }) => name === text("consumer"))?.name,
  };
  const before = seqOf(text("before"));
  const place = {
    before,
    after: seqOf(text("after")),
    through: seqOf(text("through")),
    seen: seqOf(text("seen")),
    hold: !!text("hold"),
  };

  const { q: search, unread, consumer = "inbox", ...columns } = filters;
  // Another site's link or image must not spend the quota.
  const query = { ...columns, search, consumer, unreadOnly: Boolean(unread), offline: !isOwnRequest(c) };
  // A link may outlive its source.
  const unknownSource = filters.source && !frame.status.sources.some(({ name }) => name === filters.source);
  const browse: Browse = (range) => site.inbox.browse({ ...query, ...range });
  const { signal } = c.req.raw;
  if (place.after && !before && !place.seen && !unknownSource) {
    // “Newer” led to the newest page when it was drawn. After arrivals, that page no longer reaches down to the reader.
    const next = await pageAbove(browse, place.after, signal);
    if (next) return c.redirect(link(site, "/", { ...filters, before: next, after: place.after }));
  }
  const [listing, teams] = await Promise.all([
    unknownSource ? NO_CARDS : listCards(browse, place, signal),
    site.inbox.teams(),
  ]);
  return c.html(inboxPage(frame, { ...listing, filters, teams, before }));
}
