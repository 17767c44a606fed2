import ms from "ms";
import { type ErrorCode, InboxError } from "./errors.js";

/** Text such as `1500ms`, `10s`, `2m`, `25h` or `3d`, or a number of milliseconds. */
export type Duration = string | number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

// A bare "5" could mean any unit, so only zero may go without one.
function hasUnit(text: string): text is ms.StringValue {
  return text === "0" || (text.length < 40 && /^\d*\.?\d+ *[a-z]+$/i.test(text));
}

/** Milliseconds, or undefined if `value` is no duration. */
export function tryDuration(value: Duration): number | undefined {
  const text = typeof value === "string" ? value.trim() : "";
  const parsed = hasUnit(text) ? ms(text) : value;
  return typeof parsed === "number" && Number.isFinite(parsed) && parsed >= 0
    ? Math.round(parsed)
    : undefined;
}

/** Milliseconds. `name` is the setting that the error names. */
export function parseDuration(value: Duration, name: string, code: ErrorCode = "config"): number {
  const parsed = tryDuration(value);
  if (parsed !== undefined) return parsed;
  throw new InboxError(code, `${name}: ${JSON.stringify(value)} is not a duration`, {
    fix: "Write a number and a unit, such as 1500ms, 10s, 2m, 25h or 3d.",
  });
}

/** Rounded to its largest unit: `90s` gives `2m`. */
export function formatDuration(milliseconds: number): string {
  return ms(Math.round(milliseconds));
}

export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
