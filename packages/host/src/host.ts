import { redact, type Settings } from "@linear-inbox/config";
import { type Logger, messageOf, pasteable, type Runtime } from "@linear-inbox/core";
import { Dispatcher, type Sender } from "@linear-inbox/dispatcher";
import { register, reviveWrites, sourceNeeds, storeAndDistribute, subscribe } from "@linear-inbox/queue";
import { callSource, RunLimiter, type Runner } from "@linear-inbox/runner";
import type { Store } from "@linear-inbox/store";
import { Tasks } from "./tasks.js";

/** What the parts of an open inbox share. */
export interface Host extends Runner, Sender {
  readonly tasks: Tasks;
  readonly dispatcher: Dispatcher;
  /** Replaced whole by a reload. `addSource` and `removeSource` replace its lists of sources. */
  settings: Settings;
  redact(text: string): string;
}

export function createHost(store: Store, runtime: Runtime, settings: Settings): Host {
  const shared = { store, runtime, redact: (text: string) => redact(host.settings, text) };
  const host: Host = {
    ...shared,
    settings,
    tasks: new Tasks(store.limitWaits),
    limiter: new RunLimiter(runtime.clock),
    dispatcher: new Dispatcher(shared),
    append: storeAndDistribute,
    callSource: (...args) => callSource(shared, ...args),
    sourceNeeds,
    afterGoodPoll: reviveWrites,
  };
  return host;
}

/** For background work, which has no caller to throw to. */
export function logFailure({ runtime }: Host, what: string): (error: unknown) => undefined {
  return (error) => void runtime.logger.warn(`${what} failed: ${messageOf(error)}`);
}

export function registerNames(
  store: Store,
  { sources, idleSources, consumers }: Settings,
): Promise<string[]> {
  return register(store, {
    sources: [...sources, ...idleSources].map(({ name }) => name),
    consumers: [...consumers.keys()],
  });
}

export function startsLate(consumer: string): string {
  const seek = pasteable(`linear-inbox consumers seek ${consumer} earliest`);
  return `The new consumer ${consumer} starts after the newest record. To give it the older ones, run ${seek}.`;
}

/** Tells the database what a config says, when it is opened or reloaded. */
export async function applySettings(store: Store, settings: Settings, logger: Logger): Promise<void> {
  for (const name of await registerNames(store, settings)) logger.info(startsLate(name));
  if (settings.consumers.size === 0 && !settings.routes) return;
  const consumers = [...settings.consumers].map(([name, { receiver, wake, ...rest }]) => {
    const shared = receiver &&
      wake && {
        receiver,
        following: wake.rules.following,
        lanes: wake.rules.lanes,
        feedback: wake.rules.feedback,
        ...(wake.rules.when === "addressed" && { onlyRequests: true as const }),
        ...((wake.onLaneEnd || wake.repository) && { hearsLaneEnds: true as const }),
        ...(wake.agent && { refusesGuests: true as const }),
        ...(wake.repository?.some(({ labels }) => labels?.length) && { needsLabels: true as const }),
      };
    return [name, { ...rest, wake: shared }] as const;
  });
  await subscribe(store, new Map(consumers), settings.routes);
}
