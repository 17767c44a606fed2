import type { ConsumerStatus, WakeEntry } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Tone } from "../../outcomes.js";
import { seenField } from "../../seen.js";
import { link } from "../../site.js";
import { type Frame, layout } from "../layout.js";
import { type Html, number, postButton } from "../parts.js";
import { consumerPanel } from "./consumer.js";
import { pausedSection, queuedSection, runningSection, total, unlistedHolds } from "./lanes.js";
import { actionBar, group, section, tabs } from "./lists.js";
import { noWakesYet } from "./receipts.js";
import { actionsFor, wakeButtons, wakeRow } from "./wake-parts.js";

interface Work {
  consumers: ConsumerStatus[];
  /** The oldest, in that order. */
  undecided: WakeEntry[];
  latest: WakeEntry[];
}

function tally(label: string, section: string, tone: Tone, amount: number, isCapped = false): Html {
  const shown = `${number(amount)}${isCapped ? "+" : ""}`;
  return html`<div class="${amount > 0 ? tone : "plain"}"><dt>${label}</dt><dd>${amount > 0 ? html`<a href="#${section}">${shown}</a>` : shown}</dd></div>`;
}

function tallies(consumers: ConsumerStatus[]): Html {
  const sum = (amountOf: (consumer: ConsumerStatus) => number): number => total(consumers, amountOf);
  return html`<dl class="tallies" id="tallies">
  ${tally(
    "Running",
    "running",
    "info",
    sum(({ running }) => running.length),
  )}
  ${tally(
    "Queued",
    "queued",
    "info",
    sum(({ queued }) => queued.lanes),
    consumers.some(({ queued }) => queued.capped),
  )}
  ${tally(
    "Paused",
    "paused",
    "warn",
    sum(({ pause, following, heldIssues }) => heldIssues.length + (pause || !following ? 1 : 0)),
    consumers.some((consumer) => unlistedHolds(consumer) > 0),
  )}
  ${tally(
    "To decide",
    "undecided",
    "warn",
    sum(({ undecided }) => undecided),
  )}
</dl>`;
}

function undecidedSection(frame: Frame, { consumers, undecided }: Work): Html | false {
  const all = total(consumers, (consumer) => consumer.undecided);
  const isPart = all > undecided.length;
  const label = isPart ? `Retry these ${undecided.length}` : "Retry all";
  const retryAll = postButton(link(frame, "/wakes/retry-all"), label, {
    seen: undecided.map(seenField).join(" "),
  });
  const rest = html`These are the oldest ${undecided.length} of ${number(all)}. See <a href="${link(frame, "/wakes", { state: "uncertain" })}">all uncertain wakes</a>.`;
  return section(
    {
      id: "undecided",
      title: "Needs a decision",
      note: "Acknowledge if the work was done, retry if not",
      aside: undecided.length > 1 && actionBar([retryAll]),
      rest: isPart && rest,
    },
    undecided.map((wake) => wakeRow(frame, wake, "wake", wakeButtons(frame, wake, actionsFor(wake)))),
  );
}

export function workPage(frame: Frame, work: Work): Html {
  const { consumers, latest } = work;
  const receipts = section(
    {
      id: "latest",
      title: "Latest receipts",
      aside: html`<a href="${link(frame, "/wakes")}">All receipts</a>`,
    },
    latest.map((wake) => wakeRow(frame, wake, "receipt")),
  );
  const panels = consumers.map((consumer) => consumerPanel(frame, consumer));
  const isWoken = latest.length > 0 || consumers.some(({ receiver }) => receiver);
  return layout(
    frame,
    "consumers",
    "Consumers and wakes",
    html`${tabs(frame, "/consumers")}
<div id="consumers" data-live>
  ${isWoken && tallies(consumers)}
  ${undecidedSection(frame, work)}
  ${pausedSection(frame, consumers)}
  ${runningSection(frame, consumers)}
  ${queuedSection(frame, consumers)}
  ${group({ id: "panels", title: "Consumers" }, html`<div class="stack">${panels}</div>`)}
  ${receipts || noWakesYet(frame)}
</div>`,
  );
}
