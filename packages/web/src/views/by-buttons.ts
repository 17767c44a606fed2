import type { SourceStatus } from "@linear-inbox/host";
import { canSync, syncLabel } from "./sources.js";
import { wakePath } from "./wakes/wake-parts.js";

/** A view that has a button. */
export interface Destination {
  path: string;
  text: string;
}

export const TO_SOURCE: Destination = { path: "/sources", text: "See the source" };
export const TO_HOLD: Destination = { path: "/consumers#paused", text: "See the hold" };
export const toWake = (id: string): Destination => ({ path: wakePath(id), text: "See the wake" });

const COMMAND = /([Rr]un )?`linear-inbox ([^`]*?)(?: --config [^`]+)?`/g;

/** The button that does what a command does, if the page has one. */
function buttonFor(command: string, source: SourceStatus | undefined): [string, Destination] | undefined {
  const [, action, id] = /^wakes (ack|retry) (wake_\w+)$/.exec(command) ?? [];
  if (id) return [`“${action === "ack" ? "Acknowledge" : "Retry"}” on the wake`, toWake(id)];
  if (command.startsWith("wakes release ")) return ["“Release” under Consumers", TO_HOLD];
  if (command.startsWith("wakes retry --all --consumer "))
    return ["“Resume” under Consumers", { ...TO_HOLD, text: "See the pause" }];
  if (command === "wakes") return ["“Receipts” under Consumers", { path: "/wakes", text: "All receipts" }];
  if (/^sync( \S+)?$/.test(command.replace(/ --force$/, "")) && source && canSync(source))
    return [`“${syncLabel(source)}” under Sources`, TO_SOURCE];
  return undefined;
}

/** A verdict's fix with the page's buttons in place of commands, and where the first of them is. */
export function byButtons(
  advice: string | undefined,
  source: SourceStatus | undefined,
): { fix: string | undefined; destination: Destination | undefined } {
  let destination: Destination | undefined;
  const fix = advice?.replace(COMMAND, (written, run: string | undefined, command: string, at: number) => {
    // Elsewhere in a sentence, a command is for someone else to run, such as cron.
    const opensSentence = /(^|\. )$/.test(advice.slice(0, at));
    const button = run || opensSentence ? buttonFor(command, source) : undefined;
    if (!button) return written;
    destination ??= button[1];
    return `${run ? (opensSentence ? "Press " : "press ") : ""}${button[0]}`;
  });
  return { fix, destination };
}
