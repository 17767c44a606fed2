import { readInstructions, type WakeSettings } from "@linear-inbox/config";
import {
  CONTEXT_MS,
  type EventDraft,
  formatDuration,
  type InboxRecord,
  type IssueCheck,
  messageOf,
  type RecordChange,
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
  { rules, maxLength, withoutGuests }: { rules: WakeRules; maxLength: number; withoutGuests: boolean },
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
      withoutGuests,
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

/** The changes to these records, with those that take guests' texts out. */
function changesWithoutGuests(
  { settings }: Host,
  records: readonly InboxRecord[],
  changes: readonly RecordChange[] = [],
): RecordChange[] {
  return records.flatMap((record) => {
    if (record.event === "notice") return [];
    const change = changes.find(({ key }) => key === record.key);
    const source = settings.sources.find(({ name }) => name === record.source);
    const edited = source?.withoutGuests?.(change?.edited ?? record);
    return edited ? { ...change, key: record.key, edited } : (change ?? []);
  });
}

/** Undefined for a wake that has nothing but its records. */
export function briefOf(
  host: Host,
  rules: WakeRules,
  wake: WakeSettings | undefined,
  maxLength = Number.POSITIVE_INFINITY,
): Target["brief"] {
  const withoutGuests = wake?.agent !== undefined;
  if (!rules.context && !withoutGuests && !wake?.instructions && !wake?.instructionsFile) return undefined;
  return async (records, signal) => {
    const instructions = wake && readInstructions(wake);
    const found = rules.context
      ? await contextOf(host, records, { rules, maxLength, withoutGuests }, signal)
      : {};
    const changes = withoutGuests ? changesWithoutGuests(host, records, found.changes) : found.changes;
    return { instructions, ...found, changes };
  };
}
