import { type ConsumerStatus, DEFAULT_SCHEDULE, isoTime, toFault } from "@linear-inbox/core";
import { describeHealth } from "@linear-inbox/runner";
import { consumerStatuses, sourceStates, type Tx } from "@linear-inbox/store";
import type { SourceStatus, Status } from "./api.js";
import type { Daemon } from "./daemon.js";
import type { Host } from "./host.js";

export async function describeConsumers(tx: Tx, { settings }: Host): Promise<ConsumerStatus[]> {
  const statuses = await consumerStatuses(tx);
  return statuses.map(({ name, ...status }) => ({
    name,
    configured: settings.consumers.has(name),
    ...status,
  }));
}

export function status(host: Host, daemon: Daemon | undefined): Promise<Status> {
  const { store, settings } = host;
  return store.read(async (tx) => {
    const sources = (await sourceStates(tx)).map((state): SourceStatus => {
      const source = settings.sources.find(({ name }) => name === state.name);
      const problem = settings.idleSources.find(({ name }) => name === state.name)?.problem;
      const next = daemon?.nextRunAt(state.name);
      return {
        ...describeHealth(state),
        enabled: Boolean(source ?? problem),
        schedule: source && (source.schedule ?? DEFAULT_SCHEDULE),
        nextRunAt: next === undefined || !Number.isFinite(next) ? undefined : isoTime(next),
        problem: problem && toFault(problem, "config"),
      };
    });
    return {
      database: store.label,
      lastSeq: tx.lastSeq,
      sources,
      consumers: await describeConsumers(tx, host),
    };
  });
}
