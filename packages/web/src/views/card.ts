import type { InboxRecord, RecordEvent } from "@linear-inbox/core";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { icon } from "./icons.js";
import type { Frame } from "./layout.js";
import { type LinearFacts, linearFacts } from "./linear-facts.js";
import { isWebLink, markdown, plainText } from "./markdown.js";
import { badge, capitalised, cut, type Html, relativeTime } from "./parts.js";

const TONES: Partial<Record<RecordEvent, Tone>> = { assigned: "good", mentioned: "info", notice: "warn" };
const URGENT = 1;
const AVATAR_HUES = 6;

function avatar(name: string): Html {
  const words = cut(name, 80).match(/[\p{L}\p{N}]+/gu) ?? [];
  const initials = words.slice(0, 2).map(([first]) => first);
  const hue = [...words.join("")].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % AVATAR_HUES;
  return html`<span class="avatar hue-${hue}" aria-hidden="true">${initials}</span>`;
}

function linearBadges({ issue, team, emoji }: LinearFacts): Html {
  const state = issue?.state;
  return html`${emoji && badge(emoji)}
    ${issue?.priority === URGENT && badge("Urgent", "bad")}
    ${state && html`<span class="badge state" data-state="${cut(state.type, 20)}">${cut(state.name, 40)}</span>`}
    ${team && html`<span class="badge team" title="${cut(team.name, 80)}">${cut(team.key, 20)}</span>`}`;
}

function textOf(record: InboxRecord, linear: LinearFacts | undefined): Html | undefined {
  const text = linear ? linear.body : record.content;
  if (!text?.trim()) return undefined;
  const parent = linear?.parentComment;
  const quoted = parent?.body && `${parent.author ? `${parent.author.name}: ` : ""}${parent.body}`;
  const long = text.length > 600 || text.split("\n", 10).length === 10;
  return html`${quoted && html`<p class="parent">${cut(quoted, 200)}</p>`}
    <div class="text${long && " long"}" dir="auto">${linear ? markdown(text) : plainText(text)}</div>
    ${long && html`<details class="more"><summary><span>Show more</span><span>Show less</span></summary></details>`}`;
}

/** A record. Its title is the link to its trace. */
export function card(frame: Frame, record: InboxRecord, unread = false): Html {
  const { seq, actor, event, url, route, source } = record;
  const linear = linearFacts(record);
  const place = !linear || frame.status.sources.length > 1 ? `${source} #${seq}` : `#${seq}`;
  return html`<article class="card${unread && " unread"}" id="record-${seq}" data-seq="${seq}">
  ${avatar(actor.name)}
  <div class="top">
    <h2><a class="open" href="${link(frame, "/trace", { q: `#${seq}` })}">${unread && html`<span class="unseen">Unread: </span>`}${linear?.tag && html`<span class="tag">${cut(linear.tag, 40)}</span> `}<bdi>${cut(linear?.title ?? record.summary)}</bdi></a></h2>
    <p class="badges">${badge(capitalised(event), TONES[event])}${linear && linearBadges(linear)}</p>
  </div>
  ${textOf(record, linear)}
  <p class="meta">
    <bdi class="actor">${cut(actor.name, 80)}</bdi>${actor.kind !== "user" && html`<span>${actor.kind}</span>`}
    ${relativeTime(frame.now, record.createdAt)}
    <span>${place}</span>${route && html`<span>for ${route}</span>`}
    ${isWebLink(url) && html`<a class="outside" href="${url}" rel="noopener noreferrer" target="_blank">${linear ? "View in Linear" : "Open"}${icon("outside")}</a>`}
  </p>
</article>`;
}
