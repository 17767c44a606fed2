import { type ContextRequest, HOUR, InboxError, type IssueContext, type Source } from "@linear-inbox/core";
import { readIssueName, resolveIssue, withoutWrapping } from "@linear-inbox/inspect";
import type { KnownIssue } from "@linear-inbox/store";
import type { ContextOptions } from "./api.js";
import { shortText, sourceOf } from "./arguments.js";
import type { Host } from "./host.js";
import { inspected } from "./inspected.js";
import { nothingToPoll } from "./nothing-to-poll.js";
import { eventAt, runningSource, unable } from "./writes.js";

const MAX_CONTEXT_LENGTH = 100_000;
const MIN_CONTEXT_LENGTH = 2000;

export function contextLength(wanted: number): number {
  return Math.max(MIN_CONTEXT_LENGTH, Math.min(wanted, MAX_CONTEXT_LENGTH));
}

export async function fetchContext(
  host: Host,
  source: Source,
  request: ContextRequest,
  signal: AbortSignal,
): Promise<IssueContext> {
  const context = await host.callSource(source, signal, async (given) => source.context?.(request, given));
  if (context) return context;
  throw unable(source, "give an issue's context");
}

/** The one source to ask about an issue: the only one that can answer, or the only one with a record of it. */
function sourceFor(host: Host, issue: string, known: readonly KnownIssue[]): Source {
  const able = host.settings.sources.filter((source) => source.context);
  const [idle] = host.settings.idleSources;
  if (able.length === 0 && idle) return runningSource(host, idle.name);
  if (able.length === 0) throw nothingToPoll(host.settings);
  const knowing = able.filter(({ name }) => known.some(({ source }) => source === name));
  const [only, another] = knowing.length > 0 ? knowing : able;
  if (only && !another) return only;
  throw new InboxError("usage", `${issue} could be an issue of several sources`, {
    fix: `Give a record's seq, or one of these as the source: ${able.map(({ name }) => name).join(", ")}.`,
  });
}

export async function context(
  host: Host,
  target: number | string,
  options: ContextOptions,
  signal: AbortSignal,
): Promise<IssueContext> {
  const { maxLength = MAX_CONTEXT_LENGTH } = options;
  if (!Number.isInteger(maxLength))
    throw new InboxError("usage", "maxLength is not a whole number", {
      fix: `Give one up to ${MAX_CONTEXT_LENGTH}.`,
    });
  const limits = { linksValidMs: HOUR, maxLength: contextLength(maxLength) };
  if (typeof target !== "number") {
    const inbox = inspected(host);
    const name = shortText(
      (typeof target === "string" && readIssueName(inbox, withoutWrapping(target))?.issue) || target,
      "the issue",
    );
    const named = sourceOf(options.source);
    // The only source is asked for the issue anyway, by whatever name.
    const ask = named === undefined && inbox.sources.length > 1 ? "always" : "never";
    const { issues } = await resolveIssue(inbox, target, { source: named, signal, ask });
    const source = named === undefined ? sourceFor(host, name, issues) : runningSource(host, named);
    const known = issues.find((one) => one.source === source.name);
    // An identifier that is out of date gives way to the id, which never is.
    return fetchContext(
      host,
      source,
      { ...limits, issue: known && known.identifier !== name ? known.id : name },
      signal,
    );
  }
  const { source, record } = await eventAt(host, target);
  const issue = record.scope?.issue?.id;
  if (issue !== undefined) return fetchContext(host, source, { ...limits, issue, record }, signal);
  throw new InboxError("usage", `record ${target} is not about an issue`, {
    fix: "Give another record's seq, or an issue such as ENG-123.",
  });
}
