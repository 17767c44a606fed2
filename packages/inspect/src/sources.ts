import { type Finding, pasteable } from "@linear-inbox/core";
import { describeHealth, sourceCursor, sourceNames, sourceStates, type Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import type { Setup } from "./inspected.js";

export interface SourceEntry {
  name: string;
  /** False for a source that only the database knows. */
  configured: boolean;
  enabled: boolean;
  /** How many of its records are stored. */
  records: number;
  lastSuccessAt?: string;
  /** Warns if it seems to be another source under a new name. */
  findings: Finding[];
}

function renameFinding(old: string, name: string): Finding {
  return {
    level: "warn",
    message: `Source ${name} polls the same user as ${old}, which is not configured. If it was renamed, what came in between is missing`,
    fix: `Run ${pasteable(`linear-inbox sources rename ${old} ${name}`)} to make them one source and fetch that.`,
  };
}

/** For each of these sources, a warning of every unconfigured source that has the same user. */
export async function renameFindings(
  tx: Tx,
  { sources, idleSources, viewerOf }: Setup,
  names: readonly string[],
): Promise<Map<string, Finding[]>> {
  async function viewerAt(name: string): Promise<string | undefined> {
    const cursor = await sourceCursor(tx, name);
    return cursor && viewerOf(cursor);
  }
  const configured = new Set([...sources, ...idleSources].map(({ name }) => name));
  const left: { old: string; viewer: string }[] = [];
  for (const old of await sourceNames(tx)) {
    const viewer = !configured.has(old) && (await viewerAt(old));
    if (viewer) left.push({ old, viewer });
  }
  const findings = new Map<string, Finding[]>();
  for (const name of left.length > 0 ? names : []) {
    const own = await viewerAt(name);
    const found = left.filter(({ old, viewer }) => viewer === own && old !== name);
    if (found.length > 0)
      findings.set(
        name,
        found.map(({ old }) => renameFinding(old, name)),
      );
  }
  return findings;
}

export async function listSources(tx: Tx, setup: Setup): Promise<SourceEntry[]> {
  const running = setup.sources.map(({ name }) => name);
  const findings = await renameFindings(tx, setup, running);
  const counts = await tx.db
    .selectFrom("records")
    .select(["source", sql<number>`count(*)`.as("count")])
    .groupBy("source")
    .execute();
  const records = new Map(counts.map(({ source, count }) => [source, count]));
  return (await sourceStates(tx)).map(describeHealth).map(({ name, lastSuccessAt }) => {
    const idle = setup.idleSources.find((source) => source.name === name);
    return {
      name,
      configured: running.includes(name) || idle !== undefined,
      enabled: running.includes(name) || idle?.problem !== undefined,
      records: records.get(name) ?? 0,
      lastSuccessAt,
      findings: findings.get(name) ?? [],
    };
  });
}
