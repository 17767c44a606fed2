import type { Upkeep } from "@linear-inbox/agents";
import type { Settings } from "@linear-inbox/config";
import { InboxError, repeat, SECOND } from "@linear-inbox/core";
import type { Status } from "@linear-inbox/inspect";
import type { ConsumerStatus } from "@linear-inbox/queue";
import { isClosed } from "@linear-inbox/source-linear";
import { load, repositoriesOf } from "./agents.js";
import { context } from "./context.js";
import { type Host, logFailure } from "./host.js";
import { eventAt, link, move, reply, StandIn } from "./writes.js";

// What the agents' repositories need between wakes.

const UPKEEP_MS = 5 * SECOND;

/** The record or the issue is gone. Asking again would change nothing. */
function passOver(error: unknown): undefined {
  if (error instanceof InboxError && error.code === "usage") return undefined;
  throw error;
}

/** A push can fail for longer than its record is kept. In a database that was replaced, its `seq` is another record's. */
async function targetOf(
  host: Host,
  issue: Parameters<Upkeep["tell"]>[0],
): Promise<{ target: number | StandIn; source: string }> {
  const kept = await eventAt(host, issue.seq).catch(passOver);
  const target = kept?.record.scope?.issue?.id === issue.id ? issue.seq : new StandIn(issue);
  // This throws for a source that is not known, which must not pass for a deleted issue.
  return { target, source: (await eventAt(host, target)).source.name };
}

function issueCalls(host: Host, consumer: string, signal: AbortSignal): Pick<Upkeep, "isOpen" | "tell"> {
  const postsReplies = host.settings.consumers.get(consumer)?.wake?.rules.feedback.includes("reply");
  return {
    async isOpen(issue) {
      const { source } = await targetOf(host, issue);
      const found = await context(host, issue.id, { source, maxLength: 0 }, signal).catch(passOver);
      return found !== undefined && !isClosed(found.issue);
    },
    async tell(issue, { link: url, moveTo, conflict }) {
      const { target } = await targetOf(host, issue);
      if (conflict && postsReplies) await reply(host, target, conflict, { signal }).catch(passOver);
      if (url) await link(host, target, url, { signal }).catch(passOver);
      if (moveTo) await move(host, target, moveTo, { signal, ifPossible: true }).catch(passOver);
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
    await (await load()).keepUp(repositories, {
      ...issueCalls(host, consumer, signal),
      signal,
      atOnce,
      onError,
    });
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
