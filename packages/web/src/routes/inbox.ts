import { EVENTS } from "@linear-inbox/core";
import type { Context } from "hono";
import type { Site } from "../site.js";
import { type Filters, inboxPage } from "../views/inbox.js";
import { frameOf } from "./pages.js";

const PAGE = 50;
const LONGEST_PAGE = 200;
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
  // A live update names the last card in sight, so that new records do not push it onto the next page.
  const through = seqOf(text("through"));

  const { q: search, unread, consumer = "inbox", ...columns } = filters;
  const limit = through ? LONGEST_PAGE : PAGE;
  // A link may outlive its source.
  const unknownSource = filters.source && !frame.status.sources.some(({ name }) => name === filters.source);
  const [found, teams] = await Promise.all([
    unknownSource
      ? { entries: [], next: undefined }
      : site.inbox.browse({ ...columns, search, consumer, unreadOnly: Boolean(unread), before, limit }),
    site.inbox.teams(),
  ]);
  const cards = found.entries.filter(({ record }, at) => at < PAGE || record.seq >= (through ?? 0));
  const next = cards.length < found.entries.length ? cards.at(-1)?.record.seq : found.next;
  return c.html(inboxPage(frame, { filters, teams, cards, before, next }));
}
