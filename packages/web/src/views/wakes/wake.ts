import { formatDuration, pasteable, SECOND, WRITE_NAMES } from "@linear-inbox/core";
import type { WakeAttempt, WakeDetails, WakeWrite } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Outcome } from "../../outcomes.js";
import { link } from "../../site.js";
import { card } from "../card.js";
import { type Frame, layout } from "../layout.js";
import { badge, callout, capitalised, count, cut, fact, type Html, message, relativeTime } from "../parts.js";
import { actionBar, errorText, group, items, row, section, tabs } from "./lists.js";
import { actionsFor, CUTS, issuesOf, stateBadge, type WakeAction, wakeButtons } from "./wake-parts.js";

const LISTED_RECORDS = 50;

const WRITE_BADGES = {
  due: badge("To send", "info"),
  sent: badge("Sent", "good"),
  refused: badge("Refused", "bad"),
};

function meaningOf({ wake, settledByHand, stopEnds }: WakeDetails): Outcome {
  const { state, retrying, resuming, error } = wake;
  const alsoEnded = stopEnds && `“Stop” also ends ${count(stopEnds.length, "other record")}, shown below.`;
  switch (state) {
    case "offered":
      return {
        tone: "info",
        text: "Its receiver is running. What a command prints appears here when it ends.",
        fix: alsoEnded,
      };
    case "delivered":
      return {
        tone: "info",
        text: "Its receiver has taken it. Its lane waits until it is acknowledged.",
        fix: alsoEnded,
      };
    case "consumed":
      return {
        tone: "good",
        text: settledByHand
          ? "Someone acknowledged it by hand, after its attempt had ended uncertain."
          : "The work is done.",
      };
    case "unavailable":
      return { tone: "plain", text: "Its receiver did not take it. Its records go into a new wake." };
    case "stopped":
      return {
        tone: "plain",
        text: "It was stopped, and is not offered again.",
        fix: error && `${capitalised(error)}.`,
      };
    case "uncertain":
      return retrying
        ? {
            tone: "info",
            text: resuming
              ? `It was cut short by ${CUTS[resuming]}, and will be resumed.`
              : "It will be offered again.",
          }
        : {
            tone: "warn",
            text: "Its receiver may or may not have done the work.",
            fix: "If the work was done, press “Acknowledge”. If not, press “Retry”. “Stop” gives up on it.",
          };
  }
}

function summary(frame: Frame, details: WakeDetails): Html {
  const { wake, settledByHand, stopEnds } = details;
  const {
    id,
    consumer,
    issue,
    issues = issue ? [issue] : [],
    state,
    turn,
    attempt,
    offeredAt,
    settledAt,
  } = wake;
  const traces = issues.map(
    (one, at) => html`${at > 0 && ", "}<a href="${link(frame, "/trace", { q: one })}">${cut(one, 40)}</a>`,
  );
  const buttons = { upTo: stopEnds?.at(-1)?.seq, back: "wake" } as const;
  const running = frame.status.consumers.flatMap((one) => one.running).find((one) => one.id === id);
  const actions: WakeAction[] = actionsFor(wake);
  if (state === "uncertain") actions.push("stop");
  if (running?.awaits === "stop-message") actions.push("ack");
  return html`<section class="panel" id="summary" tabindex="-1">
  <header><h2 class="wake-id">${id}</h2>${stateBadge(state, wake.retrying)}</header>
  <dl class="facts">
    ${fact("Consumer", html`<a href="${link(frame, "/wakes", { consumer })}">${consumer}</a>`)}
    ${issues.length > 0 && fact(issues.length > 1 ? "Issues" : "Issue", html`${traces}`)}
    ${turn && fact("Turn", String(turn))}
    ${fact("Attempt", String(attempt))}
    ${fact("Started", relativeTime(frame.now, offeredAt))}
    ${settledAt && fact(settledByHand ? "Settled by hand" : "Ended", relativeTime(frame.now, settledAt))}
  </dl>
  ${callout(meaningOf(details))}${actionBar(wakeButtons(frame, wake, actions, buttons))}
</section>`;
}

function printed(label: string, text = ""): Html | false {
  return (
    text.trim() !== "" &&
    html`<figure class="printed"><figcaption>${label}</figcaption><pre>${text.trimEnd()}</pre></figure>`
  );
}

function attemptRow(frame: Frame, { attempt, state, offeredAt, endedAt, error, output }: WakeAttempt): Html {
  const ms = Date.parse(endedAt ?? "") - Date.parse(offeredAt);
  return row({
    id: `attempt-${attempt}`,
    badge: stateBadge(state),
    title: `Attempt ${attempt}`,
    facts: [
      html`started ${relativeTime(frame.now, offeredAt)}`,
      endedAt && `ended after ${ms < SECOND ? "less than a second" : formatDuration(ms)}`,
    ],
    detail:
      (error || output) &&
      html`${error && errorText(error)}${printed("Standard output", output?.stdout)}${printed("Standard error", output?.stderr)}`,
  });
}

function writeRow(frame: Frame, { kind, seq, state, queuedAt, doneAt, text, error }: WakeWrite): Html {
  return row({
    id: `write-${kind}-${seq}`,
    badge: WRITE_BADGES[state],
    title: capitalised(WRITE_NAMES[kind]),
    facts: [
      html`for <a href="${link(frame, "/trace", { q: `#${seq}` })}">#${seq}</a>`,
      relativeTime(frame.now, doneAt ?? queuedAt),
      state === "due" && error && "it is tried again",
    ],
    detail:
      (error || text) &&
      html`${error && errorText(error.message)}${error?.fix && html`<p>${message(error.fix)}</p>`}${printed("Text", text)}`,
  });
}

function writesSection(frame: Frame, writes: WakeWrite[]): Html {
  const heading = { id: "writes", title: "Written to Linear" };
  const none =
    "The inbox has no write on record for this wake. What an agent writes by itself is not listed.";
  return group(
    heading,
    writes.length > 0
      ? items(writes.map((write) => writeRow(frame, write)))
      : html`<p class="rest">${none}</p>`,
  );
}

function recordsSection(frame: Frame, { wake, records }: WakeDetails): Html {
  const shown = records.slice(0, LISTED_RECORDS);
  const missing = wake.seqs.length - records.length;
  const notes = [
    records.length > shown.length &&
      `${pasteable(`linear-inbox wakes show ${wake.id}`)} prints ${records.length - shown.length} more.`,
    missing > 0 && `Not shown: ${count(missing, "record")}, removed since or too large.`,
  ].filter(Boolean);
  return group(
    { id: "records", title: "Records", rest: notes.length > 0 && message(notes.join(" ")) },
    shown.length > 0 && html`<div class="cards">${shown.map((record) => card(frame, record))}</div>`,
  );
}

function titleOf(wake: WakeDetails["wake"]): string {
  const { length } = wake.issues ?? [];
  const about = length > 2 ? count(length, "issue") : issuesOf(wake);
  return about ? `Wake on ${about}` : "Wake";
}

export function wakePage(frame: Frame, details: WakeDetails): Html {
  const { wake, attempts, writes, stopEnds } = details;
  return layout(
    frame,
    "consumers",
    titleOf(wake),
    html`${tabs(frame)}
<div id="wake" data-live>
  ${summary(frame, details)}
  ${stopEnds && group({ id: "stop-ends", title: "Also ended by Stop" }, html`<div class="cards">${stopEnds.map((record) => card(frame, record))}</div>`)}
  ${section(
    { id: "attempts", title: "Attempts" },
    attempts.toReversed().map((attempt) => attemptRow(frame, attempt)),
  )}
  ${writesSection(frame, writes)}
  ${recordsSection(frame, details)}
</div>`,
  );
}
