import { EVENTS, type RecordEvent } from "@linear-inbox/core";
import { html } from "hono/html";
import type { Listing } from "../listing.js";
import { link } from "../site.js";
import { card } from "./card.js";
import { icon } from "./icons.js";
import { type Frame, layout } from "./layout.js";
import { nextStep } from "./next-step.js";
import { capitalised, count, empty, type Html, number } from "./parts.js";

/** As they stand in the URL. */
export interface Filters {
  q: string | undefined;
  source: string | undefined;
  event: RecordEvent | undefined;
  team: string | undefined;
  unread: string | undefined;
  consumer: string | undefined;
}

interface View extends Listing {
  filters: Filters;
  teams: string[];
  before: number | undefined;
}

function select(
  name: string,
  unset: string,
  values: readonly string[],
  chosen: string | undefined,
  label = (value: string): string => value,
): Html {
  const options = [...new Set([...values, ...(chosen ? [chosen] : [])])].map(
    (value) => html`<option value="${value}" ${value === chosen && "selected"}>${label(value)}</option>`,
  );
  return html`<select id="filter-${name}" name="${name}" aria-label="${capitalised(name)}" data-live><option value="">${unset}</option>${options}</select>`;
}

function filterBar(frame: Frame, { filters, teams }: View): Html {
  const sources = frame.status.sources.map(({ name }) => name);
  const others = frame.status.consumers.map(({ name }) => name).filter((name) => name !== "inbox");
  const isFiltered = Object.values(filters).some(Boolean);
  return html`<form class="filters" role="search" action="${link(frame, "/")}" autocomplete="off" data-instant>
  <label class="search">${icon("search")}<input type="search" name="q" value="${filters.q}" maxlength="200" placeholder="Words, ENG-123 or #42" aria-label="Search"></label>
  ${select("source", "All sources", sources, filters.source)}
  ${select("event", "All events", EVENTS, filters.event, capitalised)}
  ${select("team", "All teams", teams, filters.team)}
  <label class="check"><input type="checkbox" name="unread" value="1" ${filters.unread && "checked"}>Unread</label>
  ${others.length > 0 && select("consumer", "for inbox", others, filters.consumer, (name) => `for ${name}`)}
  <a id="clear" class="button" role="link" ${isFiltered ? html`href="${link(frame, "/")}"` : html`aria-disabled="true"`} data-live>Clear all</a>
  <noscript><button>Apply</button></noscript>
</form>`;
}

function nothing(frame: Frame, { filters, before, older }: View): Html {
  const button = (label: string, path: string, q?: string): Html =>
    html`<a class="button" href="${link(frame, path, { q })}">${label}</a>`;
  const { q, source, event, team, unread, consumer = "inbox" } = filters;
  if (older) return empty("search", "No match so far", "Older records have not been searched yet.");
  if (before) return empty("inbox", "Nothing older", "This is the end of the log.");
  const isNarrowed = source || event || team;
  if (q && !isNarrowed && !unread && /^(#\d+|[a-z][a-z0-9]*-\d+|https:\/\/\S+)$/i.test(q))
    return empty("search", "No records match", "A trace can tell why.", button("Trace it", "/trace", q));
  if (q || isNarrowed)
    return empty("search", "No records match", "Try fewer words or filters.", button("Clear filters", "/"));
  if (unread)
    return empty("inbox", "All caught up", `Nothing is unread for ${consumer}.`, button("Show all", "/"));
  const toSources = button("Go to Sources", "/sources");
  if (frame.status.lastSeq > 0)
    return empty("inbox", "No records are left", "Retention or a purge has removed them.", toSources);
  return empty("inbox", "Nothing here yet", nextStep(frame.status), toSources);
}

/** The script holds new records back while they would move the reader. This counts them, and shows them. */
function arrivalsLink(frame: Frame, { filters, before, arrivals: { count: amount, capped } }: View): Html {
  const label = capped ? `${amount}+ new records` : count(amount, "new record");
  return html`<div id="arrivals" aria-live="polite" data-live>${!before && amount > 0 && html`<a href="${link(frame, "/", { ...filters })}">${icon("up")}${label}</a>`}</div>`;
}

function pager(frame: Frame, view: View): Html {
  const { filters, cards, before, older, stoppedEarly, newer, arrivals } = view;
  const reader = frame.status.consumers.find(({ name }) => name === (filters.consumer ?? "inbox"));
  const page = (from?: number, after?: number): string =>
    link(frame, "/", { ...filters, before: from, after });
  const unread =
    reader &&
    cards.length > 0 &&
    `${number(reader.unread)}${reader.unreadCapped ? "+" : ""} unread for ${reader.name}. Looking here acknowledges nothing.`;
  return html`<nav class="pager" id="pager" aria-label="Pages">
    <span class="muted">${stoppedEarly ? `Searched back to #${older}. “Older” goes on from there.` : unread}</span>
    ${before && html`<a class="button" href="${page()}">Newest</a>`}
    ${before && (newer || arrivals.count > 0) && html`<a class="button" rel="prev" href="${page(newer, before - 1)}">Newer</a>`}
    ${older && html`<a class="button" rel="next" href="${page(older)}">Older</a>`}
  </nav>`;
}

export function inboxPage(frame: Frame, view: View): Html {
  const { cards, before, filters } = view;
  return layout(
    frame,
    "inbox",
    "Inbox",
    html`${filterBar(frame, view)}
${arrivalsLink(frame, view)}
<div id="listing" data-live>
  ${before && html`<p class="earlier muted">Records before #${before}. <a href="${link(frame, "/", { ...filters })}">Back to the top</a></p>`}
  ${cards.length > 0 ? html`<div class="cards" id="cards">${cards.map(({ record, ...marks }) => card(frame, record, marks))}</div>` : nothing(frame, view)}
  ${pager(frame, view)}
</div>`,
  );
}
