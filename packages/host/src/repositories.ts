import type { Upkeep } from "@linear-inbox/agents";
import type { Settings } from "@linear-inbox/config";
import {
  type EventDraft,
  InboxError,
  isoTime,
  parseLink,
  repeat,
  SECOND,
  type SourceContext,
} from "@linear-inbox/core";
import type { Status } from "@linear-inbox/inspect";
import type { ConsumerStatus } from "@linear-inbox/queue";
import { isClosed } from "@linear-inbox/source-linear";
import { load, repositoriesOf } from "./agents.js";
import { context } from "./context.js";
import { type Host, logFailure } from "./host.js";
import { eventAt, runningSource } from "./writes.js";

// What the agents' repositories need between wakes.

const UPKEEP_MS = 5 * SECOND;

/** The issue is gone, or its team lacks the state. Asking again would change nothing. */
function passOver(error: unknown): undefined {
  if (error instanceof InboxError && error.code === "usage") return undefined;
  throw error;
}

/** A push can fail for longer than its record is kept. This names the issue in that record's place. */
function recordFor({ id, identifier }: { id: string; identifier: string }): EventDraft {
  const issue = { id, identifier };
  return {
    key: identifier,
    event: "other",
    summary: identifier,
    content: "",
    createdAt: isoTime(0),
    actor: { id: "system", name: "system", kind: "system" },
    scope: { issue },
    data: { issue },
  };
}

function issueCalls(host: Host, signal: AbortSignal): Pick<Upkeep, "isOpen" | "tell"> {
  return {
    async isOpen({ id, source }) {
      const found = await context(host, id, { source, maxLength: 0 }, signal).catch(passOver);
      return found !== undefined && !isClosed(found.issue);
    },
    async tell(issue, { link: url, moveTo }) {
      const source = runningSource(host, issue.source);
      const record = (await eventAt(host, issue.seq).catch(passOver))?.record ?? recordFor(issue);
      const send = (write: (call: SourceContext) => Promise<unknown>): Promise<unknown> =>
        host.callSource(source, signal, write, "answer").catch(passOver);
      if (url) await send(async (call) => source.link?.(record, parseLink(url, undefined), call));
      if (moveTo) await send(async (call) => source.move?.(record, moveTo, call, {}));
    },
  };
}

/** Tries again the pushes that failed, and removes the folders of closed issues. */
export async function keepUpRepositories(host: Host, signal: AbortSignal, atOnce = true): Promise<void> {
  const { settings } = host;
  for (const consumer of settings.consumers.keys()) {
    const repositories = await repositoriesOf(settings, consumer);
    if (!repositories) continue;
    const log = logFailure(host, `the upkeep of ${consumer}'s repositories`);
    const onError = (error: unknown): unknown => signal.aborted || log(error);
    await (await load()).keepUp(repositories, { ...issueCalls(host, signal), signal, atOnce, onError });
  }
}

/** Gives a function that resolves once it has ended, after `signal` has aborted. */
export function startUpkeep(host: Host, signal: AbortSignal): () => Promise<void> {
  return repeat(host.runtime.clock, UPKEEP_MS, () =>
    keepUpRepositories(host, signal, false).catch(logFailure(host, "the upkeep of repositories")),
  );
}

export async function laneFindings(settings: Settings, only?: string): Promise<ConsumerStatus["findings"]> {
  const findings: ConsumerStatus["findings"] = [];
  for (const consumer of only === undefined ? settings.consumers.keys() : [only]) {
    const repositories = await repositoriesOf(settings, consumer);
    for (const found of repositories ? (await load()).laneProblems(repositories) : [])
      findings.push({ level: "warn", message: `Consumer ${consumer}: ${found.problem}`, ...found });
  }
  return findings;
}

export async function withLaneFindings(settings: Settings, status: Status): Promise<Status> {
  for (const { name, findings } of status.consumers) findings.push(...(await laneFindings(settings, name)));
  return status;
}
