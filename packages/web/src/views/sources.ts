import type { Fault } from "@linear-inbox/core";
import type { RunEntry, SourceStatus } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Tone } from "../outcomes.js";
import { link } from "../site.js";
import { chart, type Hours } from "./chart.js";
import { type Frame, layout } from "./layout.js";
import { nextStep } from "./next-step.js";
import {
  badge,
  callout,
  capitalised,
  empty,
  fact,
  type Html,
  message,
  number,
  postButton,
  relativeTime,
} from "./parts.js";

const RUN_TONES: Partial<Record<RunEntry["outcome"], Tone>> = { ok: "good", failed: "bad", baseline: "info" };

const DELAYS = { backoff: "After a backoff", quota: "Slowed to stay within the quota" };

function healthBadge({ enabled, polling, problem, health, lastError, lastRunAt }: SourceStatus): Html {
  if (!enabled) return badge("Off");
  if (polling === "stopped") return badge("Polling stopped", "bad");
  if (problem) return badge("Cannot run", "bad");
  if (lastError?.code === "auth") return badge("Key refused", "bad");
  if (health !== "healthy") return badge(capitalised(health), health === "failing" ? "bad" : "warn");
  if (lastError) return badge("Last run failed", "warn");
  return lastRunAt ? badge("Healthy", "good") : badge("Not polled yet");
}

function nextRun({ now }: Frame, source: SourceStatus): Html {
  const { running, polling, nextRunAt, nextRunDelayedBy, retryAt } = source;
  const note = (text: Html | string): Html => html`<p class="muted">${text}</p>`;
  if (running) return html`<span id="${pollingId(source.name)}">Polling now</span>`;
  if (nextRunAt)
    return html`${relativeTime(now, nextRunAt)}${nextRunDelayedBy && note(DELAYS[nextRunDelayedBy])}`;
  if (polling !== "unscheduled") return html`None`;
  const sync = canSync(source) ? "“Sync now”" : "a sync";
  const when = retryAt
    ? html`${capitalised(sync)} can poll ${relativeTime(now, retryAt)}`
    : `Only cron or ${sync} polls it`;
  return html`Not scheduled here${note(when)}`;
}

/** Why there is no “Sync now” for a source that another process polls. */
function noSyncHere({ enabled, problem, polling, here }: SourceStatus): Html | undefined {
  if (!enabled || (here.enabled && !here.problem) || (problem && polling !== "stopped")) return undefined;
  const why = here.problem?.message ?? "its config does not enable this source";
  return html`<p class="muted">${message(`The process that serves this page cannot sync: ${why}`)}</p>`;
}

function quota(label: string, window: { limit: number; remaining: number } | undefined): Html | undefined {
  if (!window) return undefined;
  const { limit, remaining } = window;
  return fact(
    label,
    html`<span title="of ${number(limit)} an hour">${number(remaining)}</span><progress class="${remaining < limit / 10 ? "bad" : "info"}" max="${limit}" value="${remaining}" aria-label="${label}"></progress>`,
  );
}

// Each of these elements is there only while the source is in that state.
export const faultId = (source: string): string => `fault-${source}`;
export const workingId = (source: string): string => `working-${source}`;
export const pollingId = (source: string): string => `polling-${source}`;

export function canSync({ here }: SourceStatus): boolean {
  return here.enabled && !here.problem;
}

/** The button that polls at once. */
export function syncLabel({ retryAt }: SourceStatus): string {
  return retryAt ? "Sync anyway" : "Sync now";
}

function faultAdvice(source: SourceStatus, { fix }: Fault): string {
  const advice = fix ?? "Nothing is lost. The next run starts from the same place.";
  return canSync(source) ? `${advice} “${syncLabel(source)}” tries at once.` : advice;
}

function panel(frame: Frame, source: SourceStatus, hours: Hours): Html {
  const { name, enabled, lastError, failures, retryAt, live } = source;
  // Where polling has stopped, the key was not what was missing.
  const problem = source.polling === "stopped" ? undefined : source.problem;
  const runnable = canSync(source);
  const sync = (label: string, fields = {}): Html =>
    postButton(link(frame, "/sync"), label, { source: name, ...fields });
  const fault = problem ?? (enabled ? lastError : undefined);
  const tone = problem || failures > 0 ? "bad" : "plain";
  const fix = problem ? problem.fix : fault && faultAdvice(source, fault);
  const force = runnable && retryAt ? sync("Sync anyway", { force: "1" }) : undefined;
  const streak = failures > 1 ? ` (${failures} failures in a row)` : "";
  return html`<section class="panel" id="source-${name}">
  <header><h2>${name}</h2>${healthBadge(source)}${runnable && sync("Sync now")}</header>
  ${!enabled && callout({ tone: "plain", text: "This source is switched off, or no longer in the config.", fix: "Set `enabled: true` on it to poll it." })}
  ${fault ? html`<div id="${faultId(name)}">${callout({ tone, text: `${fault.code}: ${fault.message}${streak}`, fix }, force)}</div>` : html`<div id="${workingId(name)}" hidden></div>`}
  ${source.findings?.map(({ message, fix }) => callout({ tone: "warn", text: `${message}.`, fix }))}
  <dl class="facts" id="facts-${name}">
    ${fact("Last run", relativeTime(frame.now, source.lastRunAt))}
    ${fact("Last success", relativeTime(frame.now, source.lastSuccessAt))}
    ${enabled && !problem && fact("Next run", nextRun(frame, source))}
    ${source.schedule && fact("Schedule", html`<code>${source.schedule}</code>`)}
    ${quota("Requests left", source.quota?.requests)}
    ${quota("Points left", source.quota?.complexity)}
    ${live && fact("Live socket", `${capitalised(live.state)}${live.detail ? `: ${live.detail}` : ""}`)}
  </dl>
  ${source.lastRunAt && chart(hours)}
  ${noSyncHere(source)}
</section>`;
}

function runRow({ now }: Frame, run: RunEntry): Html {
  const { id, source, outcome, startedAt, fetched, stored, dropped, error } = run;
  const counts = `${number(fetched)} fetched, ${number(stored)} stored${dropped ? `, ${number(dropped)} dropped` : ""}`;
  return html`<li id="run-${id}">
  <span class="id">Run ${id}</span><span class="kind">${badge(outcome === "ok" ? "OK" : capitalised(outcome), RUN_TONES[outcome])}</span><span class="who">${source}</span>
  <div class="what">${error ? message(`${error.code}: ${error.message}`) : counts}${error?.fix && html`<p class="muted">${message(error.fix)}</p>`}</div>
  ${relativeTime(now, startedAt)}
</li>`;
}

export function sourcesPage(
  frame: Frame,
  sources: { source: SourceStatus; hours: Hours }[],
  runs: RunEntry[],
): Html {
  const panels = sources.map(({ source, hours }) => panel(frame, source, hours));
  const log =
    runs.length > 0
      ? html`<ol class="rows" id="runs">${runs.map((run) => runRow(frame, run))}</ol>`
      : empty(
          "sources",
          "No runs yet",
          `A run that finds something or fails is listed here.${sources.some(({ source }) => canSync(source)) ? " “Sync now” starts one." : ""}`,
        );
  const content =
    sources.length > 0
      ? html`${panels}<h2 class="section" id="runs-title">Runs <span class="muted">Polls that found nothing are left out</span></h2>${log}`
      : empty("sources", "No sources", nextStep(frame.status));
  return layout(frame, "sources", "Sources and runs", html`<div id="sources" data-live>${content}</div>`);
}
