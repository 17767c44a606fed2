import type { InboxRecord } from "@linear-inbox/core";
import type { Trace, TraceStep } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { card } from "./card.js";
import { icon } from "./icons.js";
import { type Frame, layout } from "./layout.js";
import { callout, capitalised, cut, empty, type Html } from "./parts.js";

interface TraceView {
  target: string;
  trace?: Trace;
  /** The newest one in the trace. */
  record?: InboxRecord | undefined;
  refused?: boolean;
}

const OUTCOME_TONES: Partial<Record<Trace["outcome"], Tone>> = {
  consumed: "good",
  "in-progress": "info",
  stopped: "plain",
  withdrawn: "plain",
};
const STEPS: Partial<Record<TraceStep["kind"], Tone>> = {
  stored: "info",
  dropped: "bad",
  waiting: "warn",
  stopped: "bad",
  withdrawn: "bad",
  acknowledged: "good",
  "marked-read": "good",
  written: "good",
  refused: "warn",
};

function stepRow({ at, kind, text, seq }: TraceStep, numbered: boolean): Html {
  return html`<li class="${STEPS[kind] ?? "plain"}">
  <span class="when">${at && html`<time datetime="${at}" data-local>${at.slice(5, 19).replace("T", " ")}Z</time>`}</span>
  <p>${numbered && seq !== undefined && html`<span class="tag">#${seq}</span> `}${cut(text, 600)}</p>
</li>`;
}

function nextStep(frame: Frame, trace: Trace, record: InboxRecord | undefined): Html | undefined {
  if (trace.outcome === "uncertain")
    return html`<a class="button" href="${link(frame, "/consumers")}">Acknowledge or retry</a>`;
  const issue = record?.scope?.issue?.identifier;
  if (!issue || issue === trace.target) return undefined;
  return html`<a class="button" href="${link(frame, "/trace", { q: issue })}">Trace all of ${cut(issue, 40)}</a>`;
}

function story(frame: Frame, trace: Trace, record: InboxRecord | undefined): Html {
  const { outcome, reason, fix, steps } = trace;
  const several = new Set(steps.flatMap(({ seq }) => seq ?? [])).size > 1;
  return html`<div class="verdict">${callout({ tone: OUTCOME_TONES[outcome] ?? "warn", text: capitalised(reason), fix }, nextStep(frame, trace, record))}</div>
  ${record && html`<div class="cards">${card(frame, record)}</div>`}
  ${
    steps.length > 0 &&
    html`<h2 class="section">Timeline ${trace.cut && html`<span class="muted">Older events are left out</span>`}</h2>
    <ol class="timeline">${steps.map((step) => stepRow(step, several))}</ol>`
  }`;
}

export function tracePage(frame: Frame, { target, trace, record, refused }: TraceView): Html {
  const invitation =
    target && !refused
      ? empty(
          "trace",
          "Press Trace to go on",
          "This link came from outside the page, and a trace may ask Linear.",
        )
      : empty(
          "trace",
          "Commented, and nothing happened?",
          "Paste the issue or the comment's link to see what became of it, and why an agent did or did not wake.",
        );
  return layout(
    frame,
    "trace",
    "Trace",
    html`<form class="filters" role="search" action="${link(frame, "/trace")}">
  <label class="search">${icon("search")}<input type="search" name="q" value="${target.slice(0, 2000)}" maxlength="2000" placeholder="ENG-123, a Linear link or #42" aria-label="Issue, link or record" autocomplete="off" required></label>
  <button class="primary">Trace</button>
</form>
${trace ? story(frame, trace, record) : invitation}`,
  );
}
