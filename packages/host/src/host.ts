import type { Settings } from "@linear-inbox/config";
import { redact } from "@linear-inbox/config";
import { type Draft, messageOf, type Runtime } from "@linear-inbox/core";
import { RunLimiter } from "@linear-inbox/runner";
import { register, type Store } from "@linear-inbox/store";
import { routeOf } from "@linear-inbox/wake";
import { Tasks } from "./tasks.js";

/** What the parts of an open inbox share. */
export interface Host {
  readonly store: Store;
  readonly runtime: Runtime;
  readonly tasks: Tasks;
  readonly limiter: RunLimiter;
  /** Replaced whole by a reload. */
  settings: Settings;
  route(draft: Draft): string | undefined;
  redact(text: string): string;
}

export function createHost(store: Store, runtime: Runtime, settings: Settings): Host {
  const host: Host = {
    store,
    runtime,
    settings,
    tasks: new Tasks(),
    limiter: new RunLimiter(runtime.clock),
    route: (draft) => host.settings.routes && routeOf(draft, host.settings.routes),
    redact: (text) => redact(host.settings, text),
  };
  return host;
}

/** For background work, which has no caller to throw to. */
export function logFailure({ runtime }: Host, what: string): (error: unknown) => undefined {
  return (error) => void runtime.logger.warn(`${what} failed: ${messageOf(error)}`);
}

export function registerNames(store: Store, { sources, idleSources, consumers }: Settings): Promise<void> {
  return register(store, {
    sources: [...sources, ...idleSources].map(({ name }) => name),
    consumers: [...consumers.keys()],
  });
}
