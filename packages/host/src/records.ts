import { EVENTS, InboxError, type InboxRecord, pasteable } from "@linear-inbox/core";
import { readIssueName, requireIssue, resolveIssue } from "@linear-inbox/inspect";
import { MAX_READ } from "@linear-inbox/queue";
import { findRecord, history, type KnownIssue, requireSource, type Tx } from "@linear-inbox/store";
import type { HistoryOptions, WriteOptions } from "./api.js";
import { issueOf, limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";
import type { Host } from "./host.js";
import { inspected } from "./inspected.js";
import { timeOf } from "./time.js";

// Stored records, looked up for a caller. No cursor moves.

/** An issue that the inbox does not know has no records, which is no error. */
async function issuesNamed(host: Host, name: string, source: string | undefined): Promise<KnownIssue[]> {
  const { issues, asked } = await resolveIssue(inspected(host), issueOf(name), { source });
  for (const { source, fault } of asked)
    if (fault)
      host.runtime.logger.warn(
        `${source}: could not ask whether the issue has moved to another team: ${fault.message}`,
      );
  return issues;
}

export async function listRecords(host: Host, options: HistoryOptions): Promise<InboxRecord[]> {
  const { event, issue, before, since } = options;
  const source = sourceOf(options.source);
  const query = {
    source,
    event: event === undefined ? undefined : oneOf(event, EVENTS, "an event"),
    before: before === undefined ? undefined : seqOf(before),
    since: since === undefined ? undefined : timeOf(since, host.runtime.clock.now()),
    limit: limitOf(options.limit),
    issues: issue === undefined ? undefined : await issuesNamed(host, issue, source),
  };
  return host.store.read(async (tx) => {
    await requireSource(tx, source);
    return history(tx, query);
  });
}

export async function recordAt(tx: Tx, seq: number): Promise<InboxRecord> {
  const record = await findRecord(tx, seqOf(seq));
  if (record) return record;
  const why = seq > 0 && seq <= tx.lastSeq ? ": it has been removed" : "";
  throw new InboxError("usage", `there is no record ${seq}${why}`, {
    fix: `${pasteable("linear-inbox history")} lists those that are kept.`,
  });
}

/** The record that an issue stands for: that of its latest event, or of the comment that a link points at. */
export async function recordOfIssue(host: Host, given: string, options: WriteOptions): Promise<InboxRecord> {
  const [name, source, inbox] = [issueOf(given), sourceOf(options.source), inspected(host)];
  await host.store.read((tx) => requireSource(tx, source));
  const issues = await requireIssue(inbox, name, { source, signal: options.signal });
  if (issues.length > 1) {
    throw new InboxError("usage", `${name} could be an issue of several sources`, {
      fix: `Give a record's seq, or one of these as the source: ${issues.map(({ source }) => source).join(", ")}.`,
    });
  }
  const { keyPrefix = "" } = readIssueName(inbox, name) ?? {};
  const records = await host.store.read((tx) => history(tx, { issues, limit: MAX_READ }));
  // An import stores old events after new ones, so the highest `seq` need not be the latest.
  const [latest] = records
    .filter(({ event, key }) => event !== "notice" && key.startsWith(keyPrefix))
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  if (latest) return latest;
  throw new InboxError(
    "usage",
    `the inbox holds no record of the ${keyPrefix ? "linked comment" : "issue"}`,
    {
      fix: `Give a record's seq. ${pasteable("linear-inbox history")} lists those that are kept.`,
    },
  );
}
