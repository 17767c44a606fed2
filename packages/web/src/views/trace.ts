import type { InboxRecord } from "@linear-inbox/core";
import { spansSources, type Trace, type TraceStep } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { byButtons, type Destination, TO_HOLD, TO_SOURCE, toWake } from "./by-buttons.js";
import { card } from "./card.js";
import { icon } from "./icons.js";
import { type Frame, layout } from "./layout.js";
import { isWebLink } from "./markdown.js";
import { callout, capitalised, cut, empty, foldedIfLong, type Html, withLocalTimes } from "./parts.js";

interface TraceView {
  target: string;
  trace?: Trace;
  /** The one that the verdict speaks of. */
  record?: InboxRecord | undefined;
  refused?: boolean;
}

type Verdict = Trace["also"][number];

const OUTCOME_TONES: Partial<Record<Trace["outcome"], Tone>> = {
  "source-failing": "bad",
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

/** Which of the source and the record a step or a verdict must name, to be told from the others. */
interface Naming {
  source: boolean;
  seq: boolean;
}

function labelOf({ source, seq }: TraceStep | Verdict, naming: Naming): string {
  return [naming.source && source, naming.seq && seq !== undefined && `#${seq}`].filter(Boolean).join(" ");
}

function stepRow(step: TraceStep, naming: Naming): Html {
  const { at, kind, text, url } = step;
  const label = labelOf(step, naming);
  return html`<li class="${STEPS[kind] ?? "plain"}">
  <span class="when">${at && html`<time datetime="${at}" data-local>${at.slice(5, 19).replace("T", " ")}Z</time>`}</span>
  <div class="step">${foldedIfLong(text, html`<p>${label && html`<span class="tag">${label}</span> `}${withLocalTimes(cut(text, 600))}${isWebLink(url) && html` <a href="${url}" rel="noopener noreferrer" target="_blank">Open</a>`}</p>`)}</div>
</li>`;
}

/** The view that shows what a verdict is about. */
function destinationOf({ outcome, wake }: Verdict): Destination | undefined {
  if (outcome === "source-failing") return TO_SOURCE;
  if (outcome === "held") return TO_HOLD;
  if (!wake) return undefined;
  return { ...toWake(wake), ...(outcome === "uncertain" && { text: "Acknowledge or retry" }) };
}

function requestLink({ outcome, url }: Verdict): Html | undefined {
  if (!isWebLink(url)) return undefined;
  const text = outcome === "dropped" ? "Open what was dropped" : "Open the request";
  return html`<a class="button" href="${url}" rel="noopener noreferrer" target="_blank">${text}</a>`;
}

function verdictBox(frame: Frame, verdict: Verdict, naming: Naming, otherwise?: Html): Html {
  const { outcome, actor } = verdict;
  const reason =
    outcome === "in-progress" ? verdict.reason.replace(/\b(offered|delivered):/, "running:") : verdict.reason;
  const source = frame.status.sources.find(({ name }) => name === verdict.source);
  const { fix, destination } = byButtons(verdict.fix, source);
  const next = destinationOf(verdict) ?? destination;
  const label = labelOf(verdict, naming);
  const text = `${label && `${label} · `}${capitalised(actor ? reason.replace(/\.$/, "") : reason)}${actor ? `. By ${actor.name.replaceAll("`", "'")}` : ""}`;
  return callout(
    { tone: OUTCOME_TONES[outcome] ?? "warn", text, fix },
    html`${requestLink(verdict)}${next ? html`<a class="button" href="${link(frame, next.path)}">${next.text}</a>` : otherwise}`,
  );
}

function story(frame: Frame, trace: Trace, record: InboxRecord | undefined): Html {
  const { steps, also } = trace;
  const naming = {
    source: spansSources(trace),
    seq: new Set(steps.flatMap(({ seq }) => seq ?? [])).size > 1,
  };
  const issue = trace.about === "issue" ? undefined : record?.scope?.issue?.identifier;
  const wholeIssue = issue
    ? html`<a class="button" href="${link(frame, "/trace", { q: issue })}">Trace all of ${cut(issue, 40)}</a>`
    : undefined;
  return html`<div class="verdict">${verdictBox(frame, trace, naming, wholeIssue)}</div>
  ${also.length > 0 && html`<div class="outcomes" role="group" aria-label="Also">${also.map((verdict) => verdictBox(frame, verdict, naming))}</div>`}
  ${record && html`<div class="cards">${card(frame, record)}</div>`}
  ${
    steps.length > 0 &&
    html`<h2 class="section">Timeline ${trace.cut && html`<span class="muted">Older events are left out</span>`}</h2>
    <ol class="timeline">${steps.map((step) => stepRow(step, naming))}</ol>`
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
  <label class="search">${icon("search")}<input type="search" name="q" value="${target.slice(0, 2000)}" maxlength="2000" placeholder="ENG-123, a link, #42 or a wake's id" aria-label="Issue, link, record or wake" autocomplete="off" required></label>
  <button class="primary">Trace</button>
</form>
${trace ? story(frame, trace, record) : invitation}`,
  );
}
