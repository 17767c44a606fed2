import {
  blockersOf,
  type ConsumerStatus,
  type HeldIssue,
  isOpenState,
  type QueuedLane,
  type RunningWake,
  WAITS,
} from "@linear-inbox/host";
import { html } from "hono/html";
import { link } from "../../site.js";
import type { Frame } from "../layout.js";
import { badge, count, cut, type Html, message, number, postButton, relativeTime } from "../parts.js";
import { errorText, row, section } from "./lists.js";
import { actionsFor, subjectOf, wakeButtons, wakeId, wakeLink } from "./wake-parts.js";

/** Of each consumer, running and queued. */
export const LISTED_LANES = 100;
const NAMED_AHEAD = 3;

const AWAITED = {
  ack: "waits to be acknowledged",
  end: "waits for its receiver to end",
  "stop-message": "waits for its receiver to hear of the stop",
};

export function total(consumers: ConsumerStatus[], amountOf: (consumer: ConsumerStatus) => number): number {
  return consumers.reduce((sum, consumer) => sum + amountOf(consumer), 0);
}

function traceLink(frame: Frame, issue: string): Html {
  return html`<a href="${link(frame, "/trace", { q: issue })}">${cut(issue, 40)}</a>`;
}

function runningBadge({ state, silent }: RunningWake): Html {
  if (silent) return badge("No heartbeat", "warn");
  if (isOpenState(state)) return badge("Running", "info");
  return badge(state === "stopped" ? "Stopping" : "Ending");
}

function runningRow(frame: Frame, consumer: string, wake: RunningWake): Html {
  const { id, state, attempt, turn, awaits, since, silent, stopEnds } = wake;
  const seen = { id, state, attempt, retrying: false };
  const actions = isOpenState(state) ? actionsFor(seen) : awaits === "stop-message" ? (["ack"] as const) : [];
  return row({
    id: `running-${id}`,
    badge: runningBadge(wake),
    title: wakeLink(frame, id, subjectOf(wake)),
    facts: [
      consumer,
      `turn ${turn}`,
      attempt > 1 && `attempt ${attempt}`,
      html`started ${relativeTime(frame.now, since)}`,
      state !== "offered" && AWAITED[awaits],
      silent && "its process is frozen or out of reach",
      stopEnds && `“Stop” also ends ${count(stopEnds.records, "other record")}`,
      wakeId(id),
    ],
    buttons: wakeButtons(frame, seen, [...actions], { upTo: stopEnds?.upTo }),
  });
}

export function runningSection(frame: Frame, consumers: ConsumerStatus[]): Html | false {
  const rows = consumers.flatMap(({ name, running }) =>
    running.slice(0, LISTED_LANES).map((wake) => runningRow(frame, name, wake)),
  );
  const more = total(consumers, ({ running }) => running.length) - rows.length;
  return section({ id: "running", title: "Running", rest: more > 0 && `And ${number(more)} more.` }, rows);
}

function waitsFor(frame: Frame, { running }: ConsumerStatus, { reason, blockers, behind }: QueuedLane): Html {
  const own = running.find(({ id }) => id === behind);
  if (own && reason === "open-wake")
    return html`waits behind ${wakeLink(frame, own.id, `its turn ${own.turn}`)}`;
  if (own && reason === "stopping") return html`waits behind ${wakeLink(frame, own.id, "a stopped wake")}`;
  if (reason !== "concurrency") return html`waits ${WAITS[reason].phrase}${blockersOf({ blockers })}`;
  const ahead = running
    .slice(0, NAMED_AHEAD)
    .map((wake, at) => html`${at > 0 && ", "}${wakeLink(frame, wake.id, subjectOf(wake))}`);
  const others = running.length - ahead.length;
  return html`waits ${WAITS[reason].phrase}, behind ${ahead}${others > 0 && ` and ${number(others)} more`}`;
}

export function queuedSection(frame: Frame, consumers: ConsumerStatus[]): Html | false {
  const rows = consumers.flatMap((consumer) =>
    consumer.queued.first.map((lane) =>
      row({
        id: `queued-${consumer.name}/${lane.lane}`,
        badge: badge(lane.reason === "blocked" ? "Blocked" : "Queued"),
        title: lane.issue ? traceLink(frame, lane.issue) : subjectOf(lane),
        facts: [
          consumer.name,
          lane.since && html`arrived ${relativeTime(frame.now, lane.since)}`,
          waitsFor(frame, consumer, lane),
        ],
      }),
    ),
  );
  const more = total(consumers, ({ queued }) => queued.lanes) - rows.length;
  const least = consumers.some(({ queued }) => queued.capped) ? "at least " : "";
  return section(
    { id: "queued", title: "Queued", rest: more > 0 && `And ${least}${number(more)} more.` },
    rows,
  );
}

function pauseRows(frame: Frame, consumer: ConsumerStatus): Html[] {
  const { name, pause, following } = consumer;
  const paused = { id: `paused-${name}`, title: name };
  if (!following) {
    const detail = html`<p>${message(WAITS["following-off"].fix?.(consumer) ?? "")}</p>`;
    return [row({ ...paused, badge: badge("Paused"), facts: ["following is off"], detail })];
  }
  if (!pause) return [];
  const isDue = Date.parse(pause.nextTryAt) <= frame.now;
  return [
    row({
      ...paused,
      badge: badge("Paused", "bad"),
      facts: [
        html`Paused after failures ${relativeTime(frame.now, pause.since)}`,
        isDue
          ? "it tries again with the next wake"
          : html`next try ${relativeTime(frame.now, pause.nextTryAt)}`,
      ],
      detail: html`${errorText(pause.cause)}<p>Mend the command, then press “Resume”. Each wake that failed needs its own “Retry”.</p>`,
      buttons: [postButton(link(frame, "/wakes/resume"), "Resume", { consumer: name, since: pause.since })],
    }),
  ];
}

function heldRow(
  frame: Frame,
  consumer: string,
  { issue, issueId, records, firstSeq, since, until }: HeldIssue,
): Html {
  return row({
    id: `held-${consumer}/${issueId}`,
    badge: badge("Held", "warn"),
    title: traceLink(frame, issue),
    facts: [
      consumer,
      count(records, "record"),
      html`arrived ${relativeTime(frame.now, since)}`,
      "the loop guard holds it, after too many wakes in an hour",
      Date.parse(until) > frame.now
        ? html`the hold ends ${relativeTime(frame.now, until)}, or with “Release”`
        : "the hold ends when the consumer is next woken",
    ],
    buttons: [postButton(link(frame, "/wakes/release"), "Release", { consumer, firstSeq: String(firstSeq) })],
  });
}

/** How many held records are of issues that the status does not list. */
export function unlistedHolds({ held, heldIssues }: ConsumerStatus): number {
  return heldIssues.reduce((left, { records }) => left - records, held);
}

export function pausedSection(frame: Frame, consumers: ConsumerStatus[]): Html | false {
  const rows = consumers.flatMap((consumer) => [
    ...pauseRows(frame, consumer),
    ...consumer.heldIssues.map((held) => heldRow(frame, consumer.name, held)),
  ]);
  const more = total(consumers, unlistedHolds);
  const rest = more > 0 && `The loop guard also holds ${count(more, "record")} of other issues.`;
  return section({ id: "paused", title: "Paused", rest }, rows);
}
