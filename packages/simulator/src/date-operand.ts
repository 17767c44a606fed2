import { badArgument } from "./errors.js";

const ISO_TIME = /^\d{4}(-\d\d(-\d\d(T.+)?)?)?$/;
const DURATION =
  /^([+-])?P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;

/** Turns a `DateTimeOrDuration` into epoch milliseconds. A duration counts from `now`. */
export function resolveDate(operand: unknown, now: number): number {
  const text = typeof operand === "string" ? operand : "";
  const time = ISO_TIME.test(text) ? Date.parse(text) : addDuration(now, text);
  if (Number.isNaN(time)) {
    throw badArgument(`${JSON.stringify(operand)} is neither an ISO 8601 time nor a duration.`);
  }
  return time;
}

function addDuration(now: number, text: string): number {
  const match = DURATION.exec(text);
  if (!match) return Number.NaN;
  const [, sign, years = 0, months = 0, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0] = match;
  const direction = sign === "-" ? -1 : 1;
  const date = new Date(now);
  date.setUTCMonth(date.getUTCMonth() + direction * (+years * 12 + +months));
  const totalSeconds = (((+weeks * 7 + +days) * 24 + +hours) * 60 + +minutes) * 60 + +seconds;
  return date.getTime() + direction * Math.round(totalSeconds * 1000);
}
