import type { Settings } from "@linear-inbox/config";
import { type ConsumerStatus, DEFAULT_SCHEDULE, isoTime, toFault } from "@linear-inbox/core";
import { describeHealth, describeLive } from "@linear-inbox/runner";
import {
  consumerStatuses,
  countUncertain,
  listWakes,
  openWake,
  type StoredStatus,
  sourceStates,
  type Tx,
} from "@linear-inbox/store";
import { entryOf } from "@linear-inbox/wake";
import type { SourceStatus, Status } from "./api.js";
import type { Daemon } from "./daemon.js";
import type { Host } from "./host.js";
import { findingsOf } from "./wakes/readiness.js";

async function describeConsumer(
  tx: Tx,
  settings: Settings,
  { name, unavailableSince, ...stored }: StoredStatus,
): Promise<Omit<ConsumerStatus, "findings">> {
  const configured = settings.consumers.get(name);
  const open = await openWake(tx, name);
  const abandoned = open && entryOf(open, tx.now).state === "uncertain";
  const [refused] = unavailableSince
    ? await listWakes(tx, { consumer: name, states: ["unavailable"], limit: 1 })
    : [];
  return {
    name,
    configured: configured !== undefined,
    receiver: configured?.receiver,
    following: configured?.wake?.rules.following ?? true,
    ...stored,
    uncertain: (await countUncertain(tx, name)) + (abandoned ? 1 : 0),
    openWake: abandoned ? undefined : open?.id,
    unavailable: unavailableSince ? { since: unavailableSince, error: refused?.error } : undefined,
  };
}

export async function describeConsumers(tx: Tx, { settings }: Host): Promise<ConsumerStatus[]> {
  const all = await consumerStatuses(tx);
  const described: ConsumerStatus[] = [];
  for (const stored of all) {
    const facts = await describeConsumer(tx, settings, stored);
    described.push({ ...facts, findings: findingsOf(facts, all.length > 1) });
  }
  return described;
}

const NEVER_HELD = { state: "disconnected", detail: "no process has held it yet" } as const;

export function status(host: Host, daemon: Daemon | undefined): Promise<Status> {
  const { store, settings } = host;
  return store.read(async (tx) => {
    const sources = (await sourceStates(tx)).map((state): SourceStatus => {
      const source = settings.sources.find(({ name }) => name === state.name);
      const problem = settings.idleSources.find(({ name }) => name === state.name)?.problem;
      const next = daemon?.loops.nextRunAt(state.name);
      return {
        ...describeHealth(state),
        live: source?.listen && (describeLive(state, tx.now) ?? { ...NEVER_HELD, at: isoTime(tx.now) }),
        ...(problem && { health: "failing" }),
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
