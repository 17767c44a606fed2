import {
  adoptionAdvice,
  type Finding,
  InboxError,
  messageOf,
  type RunResult,
  SECOND,
  type Source,
  withDeadline,
} from "@linear-inbox/core";
import { countAdoptable } from "@linear-inbox/runner";
import type { Host } from "./host.js";

const COUNT_MS = 30 * SECOND;

export function requireAdopting(sources: readonly Source[]): void {
  if (sources.some((source) => source.assigned)) return;
  const names = sources.map(({ name }) => name).join(", ");
  throw new InboxError(
    "usage",
    `assigned: the issues that are assigned cannot be listed by source ${names}`,
    {
      fix: "Sync without it, or give the source an assigned method.",
    },
  );
}

/** Undefined if the source does not tell, or if no receiver is woken: a plain reader pays for no request. */
export async function adoptableOf(
  host: Host,
  source: Source,
  signal?: AbortSignal,
): Promise<RunResult["adoptable"]> {
  const { settings, runtime } = host;
  if (!source.assigned || ![...settings.consumers.values()].some(({ wake }) => wake)) return undefined;
  const deadline = {
    clock: runtime.clock,
    ms: COUNT_MS,
    signal,
    expired: () => new Error("no answer in time"),
  };
  return withDeadline(deadline, (limited) => countAdoptable(host, source, limited)).catch(
    (error: unknown) => void runtime.logger.debug(`counting assigned issues failed: ${messageOf(error)}`),
  );
}

export async function adoptionFindings(
  host: Host,
  sources: readonly Source[],
  signal?: AbortSignal,
): Promise<Finding[]> {
  const all = sources.map(async (source): Promise<Finding[]> => {
    const adoptable = await adoptableOf(host, source, signal);
    if (!adoptable?.count) return [];
    const { message, fix } = adoptionAdvice(source.name, adoptable);
    // With no config file, the command would open another inbox.
    const advice = host.settings.file ? fix : "To start work on each, call `inbox.sync({ assigned: true })`.";
    return [{ level: "warn", message: `Source ${source.name}: ${message}`, fix: advice }];
  });
  return (await Promise.all(all)).flat();
}

/** For the scheduler, whose baseline has no one to read its result. */
export async function warnIfAdoptable(
  host: Host,
  source: Source,
  { outcome }: RunResult,
  signal: AbortSignal,
): Promise<void> {
  if (outcome !== "baseline") return;
  for (const { message, fix } of await adoptionFindings(host, [source], signal))
    host.runtime.logger.warn(`${message}. ${fix}`);
}
