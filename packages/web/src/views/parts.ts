import { formatDuration, SECOND } from "@linear-inbox/core";
import { html } from "hono/html";
import type { Outcome, Tone } from "../outcomes.js";
import { type IconName, icon } from "./icons.js";

export type Html = ReturnType<typeof html>;

const ISO_TIME = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)/;

const FOLDED_FROM = { characters: 300, lines: 4 };

export function cut(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export function number(amount: number): string {
  return amount.toLocaleString("en-US");
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function relativeTime(now: number, time: string | undefined): Html {
  const ms = now - Date.parse(time ?? "");
  if (Number.isNaN(ms)) return html`<span class="muted">Never</span>`;
  const span = formatDuration(Math.abs(ms));
  const text = Math.abs(ms) < SECOND ? "now" : ms > 0 ? `${span} ago` : `in ${span}`;
  return html`<time datetime="${time}" title="${time}">${text}</time>`;
}

export function badge(text: string, tone: Tone = "plain"): Html {
  return html`<span class="badge ${tone}">${cut(text, 60)}</span>`;
}

/** The script shows each time in the text by the reader's clock. */
export function withLocalTimes(text: string): Html {
  const time = (iso: string): Html => html`<time datetime="${iso}" data-local>${iso}</time>`;
  return html`${text.split(ISO_TIME).map((piece, at) => (at % 2 === 1 ? time(piece) : piece))}`;
}

/** One of the product's own messages, whose commands stand in backticks. */
export function message(text: string): Html {
  const pieces = cut(text, 5000).split("`");
  return html`${pieces.map((piece, at) => (at % 2 === 1 ? html`<code class="command">${piece}</code>` : withLocalTimes(piece)))}`;
}

/** `paragraph` shows `text`. */
export function foldedIfLong(text: string, paragraph: Html): Html {
  if (text.length < FOLDED_FROM.characters && text.split("\n").length < FOLDED_FROM.lines) return paragraph;
  return html`<div class="folded">${paragraph}<details class="more"><summary><span>Show all</span><span>Show less</span></summary></details></div>`;
}

export function callout({ tone, text, fix, lastsWhile }: Outcome, action?: Html): Html {
  return html`<div class="callout ${tone}"${lastsWhile && html` data-lasts-while="${lastsWhile}"`}>
    <div>${foldedIfLong(text, html`<p>${message(text)}</p>`)}${fix && html`<p class="fix">${message(fix)}</p>`}</div>${action}
  </div>`;
}

export function empty(name: IconName, title: string, advice: string | string[], action?: Html): Html {
  const paragraphs = [advice].flat().map((text) => html`<p>${message(text)}</p>`);
  return html`<div class="empty">${icon(name)}<h2>${title}</h2>${paragraphs}${action}</div>`;
}

export function fact(label: string, value: Html | string): Html {
  return html`<div><dt>${label}</dt><dd>${value}</dd></div>`;
}

export function postButton(action: string, label: string, fields: Record<string, string>): Html {
  const inputs = Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<form method="post" action="${action}">${inputs}<button>${label}</button></form>`;
}
