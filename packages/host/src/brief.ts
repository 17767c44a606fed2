import { readInstructions, type WakeSettings } from "@linear-inbox/config";
import type { IssueCheck } from "@linear-inbox/core";
import {
  CONTEXT_MS,
  type EventDraft,
  formatDuration,
  type InboxRecord,
  messageOf,
  type WakeRules,
  withDeadline,
} from "@linear-inbox/core";
import type { Brief, Target } from "@linear-inbox/dispatcher";
import { contextLength, fetchContext } from "./context.js";
import type { Host } from "./host.js";
import { runningSource } from "./writes.js";

// What a wake has besides its records.

/** Of the newest record that is about an issue. A failure costs the wake its context, and no more. */
async function contextOf(
  host: Host,
  records: readonly InboxRecord[],
  { rules, maxLength }: { rules: WakeRules; maxLength: number },
  stop: AbortSignal,
): Promise<Pick<Brief, "contextError"> & Partial<IssueCheck>> {
  const events = records.filter((one): one is InboxRecord & EventDraft => one.event !== "notice");
  const record = events.findLast(({ scope }) => scope?.issue);
  const issue = record?.scope?.issue?.id;
  if (!record || issue === undefined) return {};
  try {
    const source = runningSource(host, record.source);
    if (!source.context) return {};
    const request = {
      issue,
      record,
      linksValidMs: rules.timeoutMs + CONTEXT_MS,
      maxLength: contextLength(maxLength),
    };
    const expired = (): Error =>
      new Error(`${source.name} did not answer within ${formatDuration(CONTEXT_MS)}`);
    const deadline = { clock: host.runtime.clock, ms: CONTEXT_MS, signal: stop, expired };
    const { checkIssue } = source;
    const own = events.filter((one) => one.source === record.source && one.scope?.issue?.id === issue);
    return await withDeadline(deadline, async (signal) =>
      checkIssue
        ? host.callSource(source, signal, (given) =>
            checkIssue.call(source, { ...request, records: own }, given),
          )
        : { context: await fetchContext(host, source, request, signal) },
    );
  } catch (error) {
    stop.throwIfAborted();
    const contextError = host.redact(messageOf(error));
    host.runtime.logger.warn(`record ${record.seq} goes out without its issue's context: ${contextError}`);
    return { contextError };
  }
}

/** Undefined for a wake that has nothing but its records. */
export function briefOf(
  host: Host,
  rules: WakeRules,
  wake: WakeSettings | undefined,
  maxLength = Number.POSITIVE_INFINITY,
): Target["brief"] {
  if (!rules.context && !wake?.instructions && !wake?.instructionsFile) return undefined;
  return async (records, signal) => ({
    instructions: wake && readInstructions(wake),
    ...(rules.context && (await contextOf(host, records, { rules, maxLength }, signal))),
  });
}
