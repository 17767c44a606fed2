import { formatDuration, SECOND } from "@linear-inbox/core";
import type { ConsumerStatus } from "@linear-inbox/host";
import { html } from "hono/html";
import { link } from "../../site.js";
import type { Frame } from "../layout.js";
import { badge, callout, capitalised, fact, type Html, number, relativeTime } from "../parts.js";
import { nameOf } from "./wake-parts.js";

const RECEIVERS = { function: "Function", command: "Command", http: "HTTP", mcp: "MCP session" };

function condition({
  following,
  unavailable,
  waiting,
  attached,
  receiver,
  pause,
  running,
}: ConsumerStatus): Html {
  if (!following) return badge("Paused");
  if (pause) return badge("Paused", "bad");
  if (unavailable && waiting > 0) return badge("Unavailable", "bad");
  if (running.length > 0) return badge("Running", "info");
  if (attached) return badge("Attached", "good");
  return badge("Not attached", receiver ? "warn" : "plain");
}

/** A finding as a sentence, in which a running wake has its issues. */
function sentenceOf(problem: string, { running }: ConsumerStatus): string {
  const sentence = problem.startsWith("wake_") ? problem : capitalised(problem);
  return sentence.replace(/\bwake_\w+/, (id) => nameOf(running.find((wake) => wake.id === id) ?? { id }));
}

/** Advice that ends by acknowledging a wake is about a running one, whose row has that button. */
function byButton(fix: string): string {
  return fix.replace(
    /run `linear-inbox wakes ack [^`]+`\.$/,
    "press “Acknowledge” on its row under Running.",
  );
}

export function consumerPanel(frame: Frame, consumer: ConsumerStatus): Html {
  const { name, unread, unreadCapped, oldestUnreadAt, receiver, running, queued, uncertain, held } = consumer;
  const lag = oldestUnreadAt && formatDuration(Math.max(SECOND, frame.now - Date.parse(oldestUnreadAt)));
  const unreadLink = link(frame, "/", { unread: 1, consumer: name === "inbox" ? undefined : name });
  const uncertainLink = link(frame, "/wakes", { consumer: name, state: "uncertain" });
  // The rest have rows of their own, with buttons.
  const warnings = consumer.findings
    .filter(({ about }) => !about)
    .map(({ problem, fix }) =>
      callout({ tone: "warn", text: sentenceOf(problem, consumer), fix: fix && byButton(fix) }),
    );
  return html`<section class="panel" id="consumer-${name}">
  <header><h2>${name}</h2>${condition(consumer)}</header>
  <dl class="facts">
    ${fact("Receiver", receiver ? RECEIVERS[receiver] : "Reads by itself")}
    ${fact("Unread", unread > 0 ? html`<a href="${unreadLink}">${number(unread)}${unreadCapped && "+"}</a>` : "0")}
    ${fact("Lag", lag ?? "None")}
    ${fact("Last consumed", relativeTime(frame.now, consumer.lastConsumedAt))}
    ${running.length > 0 && fact("Running", `${running.length} of ${consumer.concurrency}`)}
    ${queued.lanes > 0 && fact("Queued lanes", `${number(queued.lanes)}${queued.capped ? "+" : ""}`)}
    ${uncertain > 0 && fact("Uncertain", html`<a href="${uncertainLink}">${number(uncertain)}</a>`)}
    ${held > 0 && fact("Held records", number(held))}
  </dl>
  ${warnings}
</section>`;
}
