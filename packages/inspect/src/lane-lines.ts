import { type ConsumerStatus, QUEUE_REASONS } from "@linear-inbox/queue";
import { blockersOf, WAITS } from "./wordings.js";

const MAX_LINES = 20;

/** What is running and what is queued, for people. `when` writes a time. */
export function laneLines({ running, queued }: ConsumerStatus, when = (time: string) => time): string[] {
  const wakes = running.slice(0, MAX_LINES).map(({ id, lane, issue, turn, state, since }) => {
    const name = issue ?? (lane === "consumer" ? undefined : lane);
    return `running: ${id}${name ? ` on ${name}` : ""}, turn ${turn}, ${state}; started ${when(since)}`;
  });
  const reasons = QUEUE_REASONS.flatMap((reason) => {
    const count = queued.reasons[reason];
    if (!count) return [];
    const names = queued.first
      .filter((lane) => lane.reason === reason && lane.lane !== "consumer")
      .slice(0, MAX_LINES)
      .map((one) => (one.issue ?? one.lane) + blockersOf(one));
    const listed = names.length > 0 ? `: ${names.join(", ")}${count > names.length ? ", …" : ""}` : "";
    const isCapped = queued.capped && reason !== "open-wake" && reason !== "stopping";
    return `queued: ${count}${isCapped ? "+" : ""} ${count === 1 ? "lane waits" : "lanes wait"} ${WAITS[reason].phrase}${listed}`;
  });
  const more = running.length - wakes.length;
  return [...wakes, ...(more > 0 ? [`running: ${more} more`] : []), ...reasons];
}
