import type { WakeState } from "@linear-inbox/core";
import type { WakeEntry } from "@linear-inbox/host";
import { html } from "hono/html";
import { link } from "../../site.js";
import { icon } from "../icons.js";
import { type Frame, layout } from "../layout.js";
import { capitalised, empty, type Html, number } from "../parts.js";
import { items, tabs } from "./lists.js";
import { wakeRow } from "./wake-parts.js";

/** What each link above the list selects. */
export const STATE_FILTERS = {
  running: ["offered", "delivered"],
  consumed: ["consumed"],
  unavailable: ["unavailable"],
  uncertain: ["uncertain"],
  stopped: ["stopped"],
} satisfies Record<string, WakeState[]>;

type StateFilter = keyof typeof STATE_FILTERS;

const FILTER_NAMES = Object.keys(STATE_FILTERS) as StateFilter[];

function selects(filter: StateFilter, state: string): boolean {
  return STATE_FILTERS[filter].some((one) => one === state);
}

/** By its own name, or that of a state which it selects. */
export function stateFilterOf(name = ""): StateFilter | undefined {
  return FILTER_NAMES.find((filter) => filter === name || selects(filter, name));
}

/** As they stand in the URL. */
export interface ReceiptFilters {
  consumer: string | undefined;
  state: StateFilter | undefined;
  issue: string | undefined;
}

interface Receipts {
  filters: ReceiptFilters;
  counts: { consumer: string; state: WakeState; count: number }[];
  wakes: WakeEntry[];
  isPaged: boolean;
  hasNewer: boolean;
  hasOlder: boolean;
}

export function noWakesYet({ status }: Frame): Html {
  const advice = status.consumers.some(({ receiver }) => receiver)
    ? "A consumer is woken when a record that it matches arrives."
    : "Give a consumer a `wake` in the config, and it is called for each new record.";
  return empty("consumers", "No wakes yet", advice);
}

function filterForm(frame: Frame, { consumer, state, issue }: ReceiptFilters): Html {
  const names = new Set([...frame.status.consumers.map(({ name }) => name), ...(consumer ? [consumer] : [])]);
  const options = [...names].map(
    (name) => html`<option value="${name}" ${name === consumer && "selected"}>${name}</option>`,
  );
  return html`<form class="filters" id="receipt-filters" role="search" action="${link(frame, "/wakes")}">
  <label class="search">${icon("search")}<input type="search" name="issue" value="${issue}" maxlength="200" placeholder="An issue, such as ENG-123" aria-label="Issue" autocomplete="off"></label>
  <select name="consumer" aria-label="Consumer"><option value="">All consumers</option>${options}</select>
  ${state && html`<input type="hidden" name="state" value="${state}">`}
  <button>Filter</button>
</form>`;
}

/** The counts are not by issue, so they are left out when one is chosen. */
function stateLinks(frame: Frame, { filters, counts }: Receipts): Html {
  const links = [undefined, ...FILTER_NAMES].map((state) => {
    const amount = counts
      .filter(
        (row) => row.consumer === (filters.consumer ?? row.consumer) && (!state || selects(state, row.state)),
      )
      .reduce((sum, { count }) => sum + count, 0);
    return html`<a class="button" href="${link(frame, "/wakes", { ...filters, state })}" aria-current="${state === filters.state ? "true" : "false"}">${capitalised(state ?? "all")}${!filters.issue && html` <span class="muted">${number(amount)}</span>`}</a>`;
  });
  return html`<nav class="states" id="states" aria-label="States">${links}</nav>`;
}

function nothing(frame: Frame, { filters, isPaged }: Receipts): Html {
  if (isPaged) return empty("consumers", "No more receipts", "This is the end of the log.");
  if (!Object.values(filters).some(Boolean)) return noWakesYet(frame);
  const clear = html`<a class="button" href="${link(frame, "/wakes")}">Clear filters</a>`;
  return empty("search", "No receipts match", "Try fewer filters.", clear);
}

export function receiptsPage(frame: Frame, receipts: Receipts): Html {
  const { filters, wakes, isPaged, hasNewer, hasOlder } = receipts;
  const page = (place = {}): string => link(frame, "/wakes", { ...filters, ...place });
  const rows = wakes.map((wake) => wakeRow(frame, wake, "receipt"));
  return layout(
    frame,
    "consumers",
    "Receipts",
    html`${tabs(frame, "/wakes")}${filterForm(frame, filters)}
<div id="receipts" data-live>
  ${stateLinks(frame, receipts)}
  ${rows.length > 0 ? items(rows) : nothing(frame, receipts)}
  <nav class="pager" id="pager" aria-label="Pages">
    ${isPaged && html`<a class="button" id="newest" href="${page()}">Newest</a>`}
    ${hasNewer && html`<a class="button" id="newer" rel="prev" href="${page({ after: wakes[0]?.position })}">Newer</a>`}
    ${hasOlder && html`<a class="button" id="older" rel="next" href="${page({ before: wakes.at(-1)?.position })}">Older</a>`}
  </nav>
</div>`,
  );
}
