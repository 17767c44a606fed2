import type { WakeState } from "@linear-inbox/core";
import type { SeenWake, WakeEntry } from "@linear-inbox/host";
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

export const STOP_NOTE = "Stop also ends what is queued or uncertain for the same issue";

export type WakeAction = keyof typeof LABELS;

export function wakePath(id: string): string {
  return `/wakes/${encodeURIComponent(id)}`;
}

export function stateBadge(state: WakeState): Html {
  return badge(capitalised(state), TONES[state]);
}

/** What a wake or a lane is about. A lane's key is its kind, its source and an id. */
export function subjectOf({
  id,
  issue,
  lane,
}: {
  id?: string;
  issue?: string | undefined;
  lane: string;
}): string {
  if (issue) return cut(issue, 40);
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

export function wakeButtons(frame: Frame, wake: SeenWake, actions: WakeAction[], back?: "wake"): Html[] {
  // Giving up on an uncertain wake withdraws nothing else, since its page shows nothing else.
  const upTo = wake.state === "uncertain" ? 0 : frame.status.lastSeq;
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
  const { id, consumer, state, seqs, attempt, retrying, error } = wake;
  return row({
    id: `${key}-${id}`,
    badge: stateBadge(state),
    title: wakeLink(frame, id, subjectOf(wake)),
    facts: [
      consumer,
      count(seqs.length, "record"),
      attempt > 1 && `attempt ${attempt}`,
      retrying && "will be offered again",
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
