import type { Card, InboxRecord, RecordEvent } from "@linear-inbox/core";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { icon } from "./icons.js";
import type { Frame } from "./layout.js";
import { isWebLink, markdown, plainText, withoutMarkup } from "./markdown.js";
import { badge, capitalised, cut, type Html, relativeTime } from "./parts.js";

const TONES: Partial<Record<RecordEvent, Tone>> = {
  assigned: "good",
  mentioned: "info",
  unassigned: "bad",
  closed: "bad",
  notice: "warn",
};
const MAX_BADGES = 10;
const AVATAR_HUES = 6;

function avatar(name: string): Html {
  const words = cut(name, 80).match(/[\p{L}\p{N}]+/gu) ?? [];
  const initials = words.slice(0, 2).map(([first]) => first);
  const hue = [...words.join("")].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % AVATAR_HUES;
  return html`<span class="avatar hue-${hue}" aria-hidden="true">${initials}</span>`;
}

function sourceBadges({ badges = [], urgent, state, team }: Card): Html {
  return html`${badges.slice(0, MAX_BADGES).map((text) => badge(text))}
    ${urgent && badge("Urgent", "bad")}
    ${state && html`<span class="badge state" data-state="${cut(state.type, 20)}">${cut(state.name, 40)}</span>`}
    ${team && html`<span class="badge team" title="${cut(team.name, 80)}">${cut(team.key, 20)}</span>`}`;
}

/** A notice's content begins with its summary, which is already the card's title. */
function contentOf({ event, summary, content }: InboxRecord): string {
  return event === "notice" && content.startsWith(`${summary}. `)
    ? content.slice(summary.length + 2)
    : content;
}

function textOf(record: InboxRecord, shown: Card | undefined): Html | undefined {
  const text = shown ? shown.body : contentOf(record);
  const quote =
    shown?.quote && html`<p class="parent" dir="auto">${cut(withoutMarkup(shown.quote), 200)}</p>`;
  if (!text?.trim()) return quote || undefined;
  const long = text.length > 600 || text.split("\n", 10).length === 10;
  return html`${quote}
    <div class="text${long && " long"}" dir="auto">${shown ? markdown(text) : plainText(text)}</div>
    ${long && html`<details class="more"><summary><span>Show more</span><span>Show less</span></summary></details>`}`;
}

interface Marks {
  unread?: boolean;
  importedAt?: string;
}

/** A record. Its title is the link to its trace. */
export function card(frame: Frame, record: InboxRecord, { unread, importedAt }: Marks = {}): Html {
  const { seq, actor, event, url, route, source } = record;
  const shown = frame.cardOf(record);
  const place = !shown || frame.status.sources.length > 1 ? `${source} #${seq}` : `#${seq}`;
  return html`<article class="card${unread && " unread"}" id="record-${seq}" data-seq="${seq}">
  ${avatar(actor.name)}
  <div class="top">
    <h2><a class="open" href="${link(frame, "/trace", { q: `#${seq}` })}">${unread && html`<span class="unseen">Unread: </span>`}${shown?.tag && html`<span class="tag">${cut(shown.tag, 40)}</span> `}<bdi>${cut(shown?.title ?? record.summary)}</bdi></a></h2>
    <p class="badges">${importedAt && badge("Imported", "warn")}${!(event === "other" && shown?.action) && badge(capitalised(event), TONES[event])}${shown && sourceBadges(shown)}</p>
  </div>
  <p class="meta">
    <bdi class="actor">${cut(actor.name, 80)}</bdi>${actor.kind !== "user" && html`<span>${actor.kind}</span>`}
    ${shown?.action && shown.action !== capitalised(event) && html`<span class="action">${cut(shown.action, 100)}</span>`}
    ${relativeTime(frame.now, record.createdAt)}${importedAt && html`<span>imported ${relativeTime(frame.now, importedAt)}</span>`}
    <span>${place}</span>${route && html`<span>for ${route}</span>`}
    ${isWebLink(url) && html`<a class="outside" href="${url}" rel="noopener noreferrer" target="_blank"><span>${cut(shown?.linkText ?? "Open", 40)}</span>${icon("outside")}</a>`}
  </p>
  ${textOf(record, shown)}
</article>`;
}
