import { DAY, type Fault, importReaching, pasteable } from "@linear-inbox/core";
import type { Status } from "@linear-inbox/host";

function causeAndFix(lead: string, { message, fix }: Fault): string[] {
  return [`${lead}: ${message.replace(/\.$/, "")}.`, ...(fix ? [fix] : [])];
}

/** What to do about an inbox with no records: the first thing that stands between its user and a record. */
export function nextStep({ sources }: Status): string | string[] {
  if (sources.length === 0)
    return `There is no source. Write a config with ${pasteable("linear-inbox init")}, or give \`openInbox\` a source.`;
  const enabled = sources.filter((source) => source.enabled);
  if (enabled.length === 0) return "Every source is switched off. Set `enabled: true` on one in the config.";

  const working = enabled.filter(
    ({ problem, lastError, polling }) => !problem && !lastError && polling !== "stopped",
  );
  const polled = working.find(({ lastSuccessAt }) => lastSuccessAt);
  if (polled)
    return `Have someone else assign an issue to the key's owner, or mention them. To import the past, run ${pasteable(importReaching(polled.name, 3 * DAY).command)}.`;
  if (working.some(({ polling }) => polling === "scheduled")) return "The first poll is under way.";
  if (working.length > 0)
    return `No source has been polled yet. Start ${pasteable("linear-inbox run")}, or press “Sync now” under Sources.`;

  for (const { name, problem, lastError, polling } of enabled) {
    if (lastError) return causeAndFix(`The last poll of ${name} failed`, lastError);
    if (problem && polling !== "stopped")
      return [
        ...causeAndFix("Nothing can be polled", problem),
        `Then start ${pasteable("linear-inbox run")}.`,
      ];
  }
  return `Polling has stopped. Start ${pasteable("linear-inbox run")} again.`;
}
