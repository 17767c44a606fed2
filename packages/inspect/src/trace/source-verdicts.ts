import { type Fault, type Finding, pasteable } from "@linear-inbox/core";
import type { SourceStatus } from "../source-status.js";
import type { Verdict } from "./report.js";

interface Occasion {
  status: SourceStatus | undefined;
  /** The finding that nothing polls it. */
  stopped: Finding | undefined;
  /** Why the source could not be asked just now. */
  fault: Fault | undefined;
  /** Whether the inbox has an event of the target from this source. */
  isKnown: boolean;
  /** Whether the source has just said that the inbox lacks nothing. */
  isUpToDate: boolean;
}

function failing(reason: string, fix: string | undefined): Verdict {
  return { outcome: "source-failing", reason, fix };
}

/** What keeps new events from arriving. A `minor` fault is worth a word, but explains nothing. */
export function healthVerdict({
  status,
  stopped,
  fault,
  isKnown,
  isUpToDate,
}: Occasion): { verdict: Verdict; minor: boolean } | undefined {
  if (!status) return undefined;
  const { name, lastError, failures, problem } = status;
  const thenPoll = ({ fix = "Nothing is lost." }: Fault): string =>
    `${fix} ${pasteable(`linear-inbox sync ${name} --force`)} polls at once.`;
  if (lastError && (lastError.code === "auth" || fault?.code !== "auth")) {
    const polls = failures > 1 ? `${failures} polls` : "poll";
    const verdict = failing(`the last ${polls} of ${name} failed: ${lastError.message}`, thenPoll(lastError));
    // One lost request is no outage.
    return {
      verdict,
      minor: failures < 2 && lastError.code !== "auth" && (!fault || fault.code === "config"),
    };
  }
  const refusal = fault?.code === "auth" ? { ...fault, fix: thenPoll(fault) } : problem;
  if (refusal && isKnown)
    return {
      verdict: failing(`source ${name} cannot be polled: ${refusal.message}`, refusal.fix),
      minor: false,
    };
  return stopped && { verdict: failing(stopped.message, stopped.fix), minor: isUpToDate };
}

/** That the source could not be asked, unless its health says so already. */
export function unaskedVerdict(
  source: string,
  { status, fault, isKnown }: Occasion,
  isFailing: boolean,
): Verdict | undefined {
  if (!fault) return undefined;
  const fix = fault.fix ?? `Check the source with ${pasteable("linear-inbox doctor")}.`;
  if (!isKnown) {
    const reason = `the inbox has never seen it in ${source}, which could not be asked: ${fault.message}`;
    return { outcome: "unknown", reason, fix };
  }
  if (isFailing && ["auth", "config", status?.lastError?.code].includes(fault.code)) return undefined;
  const polled = status?.lastSuccessAt
    ? `It was last polled at ${status.lastSuccessAt}`
    : "It has never been polled";
  return {
    outcome: "unknown",
    reason: `source ${source} could not be asked for anything newer: ${fault.message.replace(/\.$/, "")}. ${polled}`,
    // Another process has the key, so nothing is broken.
    fix:
      fault.code === "config" && status?.enabled
        ? `Trace again after the next poll, or where the key is set. ${fix}`
        : fix,
  };
}
