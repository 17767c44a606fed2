import type { Clock, Logger } from "@linear-inbox/core";
import { InboxError } from "@linear-inbox/core";
import {
  type BrowsePage,
  type BrowseQuery,
  browse,
  type HourOfRuns,
  runsByHour,
  teamKeys,
  wakesByState,
} from "@linear-inbox/store";
import type { Host } from "./host.js";
import type { WebSettings } from "./settings.js";

/** What the page needs of an inbox beyond its public methods. None of it moves a cursor. */
export interface InboxView {
  readonly clock: Clock;
  readonly logger: Logger;
  /** The config's `web` section, as it stands. */
  web(): WebSettings | undefined;
  browse(query: BrowseQuery): Promise<BrowsePage>;
  teams(): Promise<string[]>;
  runsByHour(source: string, hours: number): Promise<HourOfRuns[]>;
  wakesByState(): ReturnType<typeof wakesByState>;
  /** Calls `listener` soon after records or wakes have changed, in any process. Returns a function that unsubscribes. */
  watch(listener: () => void): () => void;
  /** Runs `work` with a signal that aborts when the inbox closes, which waits for it. */
  run: Host["tasks"]["run"];
}

const hosts = new WeakMap<object, Host>();

export function showThrough(inbox: object, host: Host): void {
  hosts.set(inbox, host);
}

export function viewOf(inbox: object): InboxView {
  const host = hosts.get(inbox);
  if (!host) throw new InboxError("usage", "that is not an inbox", { fix: "Give what openInbox returned." });
  const { store, runtime, tasks } = host;
  return {
    clock: runtime.clock,
    logger: runtime.logger,
    web: () => host.settings.web,
    browse: (query) => store.read((tx) => browse(tx, query)),
    teams: () => store.read(teamKeys),
    runsByHour: (source, hours) => store.read((tx) => runsByHour(tx, source, hours)),
    wakesByState: () => store.read(wakesByState),
    watch: store.watch,
    run: (signal, work) => tasks.run(signal, work),
  };
}
