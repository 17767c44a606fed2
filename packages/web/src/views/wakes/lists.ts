import { html } from "hono/html";
import { link } from "../../site.js";
import type { Frame } from "../layout.js";
import { foldedIfLong, type Html } from "../parts.js";

type Piece = Html | string | false | undefined;

/** A receiver's or a source's own words, whole. */
export function errorText(error: string): Html {
  return foldedIfLong(error, html`<p class="error-text" dir="auto">${error}</p>`);
}

/** The script guards these against a click that was meant for something else. */
export function actionBar(buttons: Html[]): Html | false {
  return buttons.length > 0 && html`<div class="decide">${buttons}</div>`;
}

interface Row {
  id: string;
  badge: Html;
  title: Html | string;
  facts: Piece[];
  detail?: Piece;
  buttons?: Html[];
}

export function row({ id, badge, title, facts, detail, buttons = [] }: Row): Html {
  return html`<li id="${id}" tabindex="-1">
  <span class="stage">${badge}</span>
  <p class="about"><strong>${title}</strong>${facts.map((fact) => fact && html`<span>${fact}</span>`)}</p>
  ${detail && html`<div class="detail">${detail}</div>`}${actionBar(buttons)}
</li>`;
}

interface Section {
  id: string;
  title: string;
  note?: Piece;
  aside?: Piece;
  /** Says what the rows leave out. */
  rest?: Piece;
}

export function group({ id, title, note, aside, rest }: Section, content: Piece): Html {
  return html`<section class="group" id="${id}" tabindex="-1">
  <header><h2 class="section">${title}${note && html` <span class="muted">${note}</span>`}</h2>${aside}</header>
  ${content}${rest && html`<p class="rest">${rest}</p>`}
</section>`;
}

export function items(rows: Html[]): Html {
  return html`<ol class="items">${rows}</ol>`;
}

/** One with no rows is left out. */
export function section(heading: Section, rows: Html[]): Html | false {
  return rows.length > 0 && group(heading, items(rows));
}

export function tabs(frame: Frame, current?: "/consumers" | "/wakes"): Html {
  const tab = (path: string, label: string): Html =>
    html`<a href="${link(frame, path)}" aria-current="${path === current ? "page" : "false"}">${label}</a>`;
  return html`<nav class="tabs" aria-label="Views of the work">${tab("/consumers", "Work")}${tab("/wakes", "Receipts")}</nav>`;
}
