import type { WebSettings } from "@linear-inbox/config";
import type { Clock, Logger, RunEntry } from "@linear-inbox/core";
import { InboxError } from "@linear-inbox/core";
import {
  type BrowsePage,
  type BrowseQuery,
  browse,
  type HourOfRuns,
  listRuns,
  runsByHour,
  teamKeys,
  wakesByState,
} from "@linear-inbox/store";
import type { Host } from "./host.js";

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
  /** The newest finished runs, without the polls that found nothing. */
  eventfulRuns(limit: number): Promise<RunEntry[]>;
}

const hosts = new WeakMap<object, Host>();

export function showThrough(inbox: object, host: Host): void {
  hosts.set(inbox, host);
}

export function viewOf(inbox: object): InboxView {
  const host = hosts.get(inbox);
  if (!host) throw new InboxError("usage", "that is not an inbox", { fix: "Give what openInbox returned." });
  const { store, runtime } = host;
  return {
    clock: runtime.clock,
    logger: runtime.logger,
    web: () => host.settings.web,
    browse: (query) => store.read((tx) => browse(tx, query)),
    teams: () => store.read(teamKeys),
    runsByHour: (source, hours) => store.read((tx) => runsByHour(tx, source, hours)),
    wakesByState: () => store.read(wakesByState),
    eventfulRuns: (limit) => store.read((tx) => listRuns(tx, undefined, limit, { eventful: true })),
  };
}
