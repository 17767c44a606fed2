import { all } from "./dom.js";

export function localTime(time: Date | string): string {
  return new Date(time).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hourCycle: "h23",
  });
}

export function showLocalTimes(page: Document): void {
  for (const time of all<HTMLTimeElement>("time[data-local]", page))
    time.textContent = localTime(time.dateTime);
}
