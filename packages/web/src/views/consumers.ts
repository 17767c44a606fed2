import {
  type ConsumerStatus,
  formatDuration,
  SECOND,
  type WakeEntry,
  type WakeState,
} from "@linear-inbox/core";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { type Frame, layout } from "./layout.js";
import {
  badge,
  callout,
  capitalised,
  cut,
  empty,
  fact,
  type Html,
  number,
  postButton,
  relativeTime,
} from "./parts.js";

const TONES: Record<WakeState, Tone> = {
  offered: "info",
  delivered: "info",
  consumed: "good",
  unavailable: "plain",
  uncertain: "warn",
  stopped: "plain",
};
const RECEIVERS = { function: "Function", command: "Command", http: "HTTP", mcp: "MCP session" };
const LINKED_RECORDS = 6;

function attachment({ following, unavailable, attached, receiver, pause }: ConsumerStatus): Html {
  if (!following) return badge("Paused");
  if (pause) return badge("Paused after failures", "bad");
  if (unavailable) return badge("Unavailable", "bad");
  if (attached) return badge("Attached", "good");
  return badge("Not attached", receiver ? "warn" : "plain");
}

function panel(frame: Frame, consumer: ConsumerStatus): Html {
  const {
    name,
    unread,
    unreadCapped,
    oldestUnreadAt,
    receiver,
    held,
    findings,
    running,
    concurrency,
    queued,
  } = consumer;
  const lag = oldestUnreadAt && formatDuration(Math.max(SECOND, frame.now - Date.parse(oldestUnreadAt)));
  const unreadLink = link(frame, "/", { unread: 1, consumer: name === "inbox" ? undefined : name });
  // Uncertain wakes have their own list on this page, with buttons in place of commands.
  const notes = findings
    .filter(({ message }) => !/ uncertain wakes?$/.test(message))
    .map(({ message, fix }) =>
      callout({ tone: "warn", text: message.replace(`Consumer ${name}: `, ""), fix }),
    );
  return html`<section class="panel" id="consumer-${name}">
  <header><h2>${name}</h2>${attachment(consumer)}</header>
  <dl class="facts">
    ${fact("Unread", unread > 0 ? html`<a href="${unreadLink}">${number(unread)}${unreadCapped && "+"}</a>` : "0")}
    ${fact("Lag", lag ?? "None")}
    ${fact("Receiver", receiver ? RECEIVERS[receiver] : "Reads by itself")}
    ${fact("Last consumed", relativeTime(frame.now, consumer.lastConsumedAt))}
    ${running.length > 0 && fact("Running", `${running.length} of ${concurrency}`)}
    ${queued.lanes > 0 && concurrency > 1 && fact("Queued lanes", `${number(queued.lanes)}${queued.capped ? "+" : ""}`)}
    ${held > 0 && fact("Held", number(held))}
  </dl>
  ${notes}
</section>`;
}

function wakeRow(frame: Frame, wake: WakeEntry): Html {
  const { id, consumer, issue, state, seqs, attempt, retrying, error } = wake;
  const records = seqs
    .slice(0, LINKED_RECORDS)
    .map((seq) => html`<a href="${link(frame, "/trace", { q: `#${seq}` })}">#${seq}</a> `);
  const notes = [
    seqs.length > LINKED_RECORDS && `and ${seqs.length - LINKED_RECORDS} more`,
    issue && cut(issue, 40),
    attempt > 1 && `attempt ${attempt}`,
    retrying && "will be offered again",
    error && cut(error),
  ].filter(Boolean);
  const action = (path: string, label: string): Html => postButton(link(frame, path), label, { id });
  const buttons = [
    (state === "uncertain" || state === "delivered") && action("/wakes/ack", "Acknowledge"),
    state === "uncertain" && !retrying && action("/wakes/retry", "Retry"),
    (state === "offered" || state === "delivered") && action("/wakes/stop", "Stop"),
  ].filter(Boolean);
  const actions = buttons.length > 0 && html`<div class="actions">${buttons}</div>`;
  return html`<li id="wake-${id}">
  <span class="id wake" title="${id}">${id}</span><span class="kind">${badge(capitalised(state), TONES[state])}</span><span class="who">${consumer}</span>
  <div class="what">${records}<span class="muted">${notes.join(" · ")}</span></div>
  ${actions}${relativeTime(frame.now, wake.offeredAt)}
</li>`;
}

export function consumersPage(
  frame: Frame,
  { uncertain, open, recent }: Record<"uncertain" | "open" | "recent", WakeEntry[]>,
): Html {
  const rows = (id: string, wakes: WakeEntry[]): Html =>
    html`<ol class="rows" id="${id}">${wakes.map((wake) => wakeRow(frame, wake))}</ol>`;
  const advice = "Give a consumer a `wake` in the config, and it is called for each new record.";
  return layout(
    frame,
    "consumers",
    "Consumers and wakes",
    html`<div id="consumers" data-live>
  ${
    uncertain.length > 0 &&
    html`<section id="undecided"><h2 class="section">Needs a decision <span class="muted">The receiver may have done the work. Acknowledge if it did, retry if not</span></h2>${rows("uncertain", uncertain)}</section>`
  }
  <div class="stack" id="panels">${frame.status.consumers.map((consumer) => panel(frame, consumer))}</div>
  ${open.length > 0 && html`<section id="at-work"><h2 class="section">At work</h2>${rows("open", open)}</section>`}
  ${recent.length > 0 && html`<section id="receipts"><h2 class="section">Receipts</h2>${rows("recent", recent)}</section>`}
  ${recent.length + open.length + uncertain.length === 0 && empty("consumers", "No wakes yet", advice)}
</div>`,
  );
}
