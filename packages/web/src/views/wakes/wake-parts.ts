import type { WakeState } from "@linear-inbox/core";
import { isOpenState, type SeenWake, type WakeEntry } from "@linear-inbox/host";
import { html } from "hono/html";
import type { Tone } from "../../outcomes.js";
import { seenField } from "../../seen.js";
import { link } from "../../site.js";
import type { Frame } from "../layout.js";
import { badge, capitalised, count, cut, type Html, postButton, relativeTime } from "../parts.js";
import { errorText, row } from "./lists.js";

const TONES: Record<WakeState, Tone> = {
  offered: "info",
  delivered: "info",
  consumed: "good",
  unavailable: "plain",
  uncertain: "warn",
  stopped: "plain",
};

const LABELS = { ack: "Acknowledge", retry: "Retry", stop: "Stop" };

const NAMED_ISSUES = 3;

export const CUTS = { shutdown: "a shutdown", crash: "a crash", interrupted: "a new request" };

export type WakeAction = keyof typeof LABELS;

export function wakePath(id: string): string {
  return `/wakes/${encodeURIComponent(id)}`;
}

/** One that will be offered again needs nobody, so it is no warning. */
export function stateBadge(state: WakeState, retrying = false): Html {
  return badge(isOpenState(state) ? "Running" : capitalised(state), retrying ? "info" : TONES[state]);
}

interface About {
  issue?: string | undefined;
  issues?: string[] | undefined;
}

/** Empty if it is about no issue. */
export function issuesOf({ issue, issues = issue ? [issue] : [] }: About): string {
  const named = issues.slice(0, NAMED_ISSUES).map((one) => cut(one, 40));
  return `${named.join(", ")}${issues.length > named.length ? " and others" : ""}`;
}

/** A wake as a sentence names it. */
export function nameOf(wake: About & { id: string }): string {
  return issuesOf(wake) ? `${wake.id} on ${issuesOf(wake)}` : wake.id;
}

/** What a wake or a lane is about. A lane's key is its kind, its source and an id. */
export function subjectOf({ id, lane, ...about }: About & { id?: string; lane: string }): string {
  if (issuesOf(about)) return issuesOf(about);
  const [kind = "", source] = lane.split("/");
  if (kind === "consumer") return id ? "Wake" : "Next wake";
  return kind === "source" || kind === "other" ? `Source ${source}` : capitalised(kind);
}

export function wakeLink(frame: Frame, id: string, text = id): Html {
  return html`<a href="${link(frame, wakePath(id))}">${text}</a>`;
}

/** What can be decided about a wake. Stopping an uncertain one gives it up, which its own page offers. */
export function actionsFor({ state, retrying }: SeenWake): WakeAction[] {
  if (state === "offered") return ["stop"];
  if (state === "delivered") return ["ack", "stop"];
  if (state !== "uncertain") return [];
  return retrying ? ["ack"] : ["ack", "retry"];
}

/** `upTo` is the newest of the other records that the page shows Stop to end. It spares all that are newer. */
export function wakeButtons(
  frame: Frame,
  wake: SeenWake,
  actions: WakeAction[],
  { upTo = 0, back }: { upTo?: number | undefined; back?: "wake" } = {},
): Html[] {
  return actions.map((action) =>
    postButton(link(frame, `/wakes/${action}`), LABELS[action], {
      id: wake.id,
      seen: seenField(wake),
      ...(action === "stop" && { upTo: String(upTo) }),
      ...(back && { back }),
    }),
  );
}

/** `key` keeps apart two lists that have the same wake. */
export function wakeRow(frame: Frame, wake: WakeEntry, key: string, buttons: Html[] = []): Html {
  const { id, consumer, state, seqs, attempt, retrying, resuming, error } = wake;
  return row({
    id: `${key}-${id}`,
    badge: stateBadge(state, retrying),
    title: wakeLink(frame, id, subjectOf(wake)),
    facts: [
      consumer,
      count(seqs.length, "record"),
      attempt > 1 && `attempt ${attempt}`,
      retrying && (resuming ? "will be resumed" : "will be offered again"),
      html`started ${relativeTime(frame.now, wake.offeredAt)}`,
      wakeId(id),
    ],
    detail: error && errorText(error),
    buttons,
  });
}

export function wakeId(id: string): Html {
  return html`<span class="wake-id">${id}</span>`;
}
