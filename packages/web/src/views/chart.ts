import type { HourOfRuns } from "@linear-inbox/host";
import { html } from "hono/html";
import { count, type Html } from "./parts.js";

export type Hours = HourOfRuns[];

const STEP = 10;
const ABOVE = 44;
const BELOW = 14;

/** Records rise from the axis and failures hang below it, each on a scale of its own. */
export function chart(hours: Hours): Html {
  const total = (field: "stored" | "failures"): number => hours.reduce((sum, hour) => sum + hour[field], 0);
  const height = (amount: number, field: "stored" | "failures", room: number): number =>
    amount && Math.max(3, Math.round((room * amount) / Math.max(...hours.map((hour) => hour[field]))));
  const bars = hours.map(({ hour, stored, failures }, at) => {
    const up = height(stored, "stored", ABOVE) || 1;
    const x = at * STEP + 1;
    return html`<g><title>${hour.slice(11, 16)} UTC: ${count(stored, "record")}, ${count(failures, "failure")}</title>
      <rect class="${stored ? "stored" : "none"}" x="${x}" y="${ABOVE - up}" width="${STEP - 2}" height="${up}"/>
      ${failures > 0 && html`<rect class="failed" x="${x}" y="${ABOVE + 2}" width="${STEP - 2}" height="${height(failures, "failures", BELOW - 2)}"/>`}
    </g>`;
  });
  const [records, failures] = [count(total("stored"), "record"), count(total("failures"), "failure")];
  return html`<figure class="chart">
  <svg viewBox="0 0 ${hours.length * STEP} ${ABOVE + BELOW}" preserveAspectRatio="none" role="img" aria-label="${records} and ${failures} in ${hours.length} hours">${bars}</svg>
  <figcaption><span>${hours.length}h ago</span><span><span class="key stored">${records}</span><span class="key failed">${failures}</span></span><span>now</span></figcaption>
</figure>`;
}
