import { resolve } from "node:path";
import {
  type InboxOptions,
  locateDatabase,
  mcpServers,
  type Settings,
  watchConfig,
  webhooksOff,
} from "@linear-inbox/config";
import { InboxError, looksLikeConnection, parseName, pasteable, type Source } from "@linear-inbox/core";
import { checkStore, describeConsumers, listSources, status, teamKeys, trace } from "@linear-inbox/inspect";
import {
  addConsumer,
  DEFAULT_CONSUMER,
  hasConsumer,
  purge,
  removeConsumer,
  unknownConsumer,
} from "@linear-inbox/queue";
import { expectedRun } from "@linear-inbox/runner";
import { copyStore, listDecisions, listRuns, openStore, requireSource, type Tx } from "@linear-inbox/store";
import pLimit from "p-limit";
import { adoptionFindings } from "./adopting.js";
import type { Inbox } from "./api.js";
import { flagOf, limitOf, oneOf, sourceOf } from "./arguments.js";
import { browseLog, hourlyRuns } from "./browse.js";
import { cardOf } from "./card.js";
import { consumerOf } from "./consumer.js";
import { context } from "./context.js";
import { type Daemon, startDaemon } from "./daemon.js";
import { GivenSources } from "./given-sources.js";
import { applySettings, type Host, logFailure, startsLate } from "./host.js";
import { checkConfig, inspected } from "./inspected.js";
import { loadSettings } from "./load-settings.js";
import { listRecords, recordAt } from "./records.js";
import { laneFindings, withLaneFindings } from "./repositories.js";
import { SourceLoops } from "./source-loops.js";
import { forgetSource, renameSource } from "./stored-sources.js";
import { sync } from "./sync.js";
import { wakeMethods } from "./wakes.js";
import { webConfig } from "./web-config.js";
import { webhookHandler } from "./webhook.js";
import { link, move, react, reply } from "./writes.js";

async function knownSource(tx: Tx, name: string | undefined): Promise<string | undefined> {
  const source = sourceOf(name);
  await requireSource(tx, source);
  return source;
}

function warnOfWebhooks({ settings, runtime }: Host): void {
  for (const { message, fix } of webhooksOff(settings)) runtime.logger.warn(`${message}. ${fix}`);
}

/** What could not run before is no reason to refuse a reload; what this change breaks is. */
function refuseNewProblems(old: Settings, settings: Settings): void {
  const unable = (name: string): boolean =>
    old.idleSources.some((idle) => idle.name === name && idle.problem);
  for (const { name, problem } of settings.idleSources) if (problem && !unable(name)) throw problem;
  if (settings.problem && !old.problem) throw settings.problem;
}

/** A process that `onlyShows` the inbox need not have the keys and secrets that the config names. */
async function loadAgain(host: Host, options: InboxOptions, onlyShows: boolean): Promise<void> {
  const old = host.settings;
  const settings = await loadSettings(options, old);
  if (settings.database !== old.database) {
    throw new InboxError("config", `${old.file}: database: cannot change while the inbox is open`, {
      fix: "Restart to use the other database.",
    });
  }
  if (!onlyShows) refuseNewProblems(old, settings);
  await applySettings(host.store, settings, host.runtime.logger);
  host.settings = settings;
  host.dispatcher.lookAgain();
  settings.reloaded.settings = settings;
  if (!onlyShows) warnOfWebhooks(host);
}

export function inboxOf(host: Host, options: InboxOptions): Inbox {
  const { store, runtime, tasks } = host;
  let daemon: Daemon | undefined;
  let unwatchConfig: (() => void) | undefined;
  // A webhook asks for a poll even if nothing was started.
  const onDemand = new SourceLoops(host, { poll: false });
  const inCode = new GivenSources(host, options.sources ?? []);
  const changes = pLimit(1);
  let closing: Promise<void> | undefined;

  const reloadListeners = new Set<() => void>();

  /** Changes of the settings take turns. */
  function inTurn<T>(change: () => Promise<T>): Promise<T> {
    return closing ? Promise.reject(new InboxError("usage", "the inbox is closed")) : changes(change);
  }

  async function follow(source: Source): Promise<void> {
    for (const notify of reloadListeners) notify();
    await Promise.all([daemon?.follow(source), onDemand.stopIfRemoved(source)]);
  }

  function reload(): Promise<void> {
    return inTurn(async () => {
      await loadAgain(host, { ...options, sources: inCode.all }, unwatchConfig !== undefined && !daemon);
      for (const notify of reloadListeners) notify();
      await Promise.all([daemon?.reconcile(), onDemand.stopRemoved()]);
      const names = host.settings.sources.map(({ name }) => name).join(", ");
      runtime.logger.info(`reloaded the config; ${names ? `sources: ${names}` : "no source runs here"}`);
    });
  }

  let stopping: Promise<unknown> = Promise.resolve();
  async function stop(others?: Promise<unknown>): Promise<void> {
    stopping = Promise.all([stopping, daemon?.stop(others)]);
    daemon = undefined;
    await stopping.finally(store.limitWaits());
  }

  return {
    clock: runtime.clock,
    logger: runtime.logger,
    sync: (syncOptions = {}) => tasks.run(syncOptions.signal, (signal) => sync(host, syncOptions, signal)),
    start(startOptions = {}) {
      if (closing) throw new InboxError("usage", "the inbox is closed");
      if (host.settings.problem && startOptions.wake !== false) throw host.settings.problem;
      if (!daemon && startOptions.poll !== false) warnOfWebhooks(host);
      daemon ??= startDaemon(host, startOptions, reload);
    },
    stop: () => stop(),
    reload,
    watchConfig() {
      if (closing) throw new InboxError("usage", "the inbox is closed");
      // A started inbox watches it already.
      unwatchConfig ??= watchConfig(host.settings, runtime.logger, async () =>
        daemon ? undefined : reload(),
      );
    },
    onChange(listener) {
      // A throw must not fail the write that told of the change.
      const notify = (): void => void Promise.resolve().then(listener).catch(logFailure(host, "onChange"));
      const unwatch = store.watch(notify);
      reloadListeners.add(notify);
      return () => {
        reloadListeners.delete(notify);
        unwatch();
      };
    },
    sources: () => store.read((tx) => listSources(tx, inspected(host))),
    addSource: (source) =>
      inTurn(async () => {
        await inCode.add(source);
        await follow(source);
      }),
    removeSource: (name) => inTurn(() => follow(inCode.remove(name))),
    renameSource: (from, to) => inTurn(() => renameSource(host, from, to)),
    forgetSource: (name) => inTurn(() => forgetSource(host, name)),
    async consumer(given = DEFAULT_CONSUMER, { from = "latest", create = true } = {}) {
      const name = parseName(given, "consumer");
      const start = oneOf(from, ["earliest", "latest"], "a place to start");
      if (!(await store.read((tx) => hasConsumer(tx, name)))) {
        if (!create) throw unknownConsumer(name);
        if (await store.write((tx) => addConsumer(tx, name, start)))
          host.runtime.logger.info(startsLate(name));
      }
      return consumerOf(host, name);
    },
    consumers: ({ queuedLanes } = {}) =>
      store.read((tx) =>
        describeConsumers(tx, host.settings, queuedLanes === undefined ? undefined : limitOf(queuedLanes)),
      ),
    async removeConsumer(given) {
      const name = parseName(given, "consumer");
      if (name === DEFAULT_CONSUMER || host.settings.consumers.has(name)) {
        throw new InboxError("usage", `consumer "${name}" would be made again at the next start`, {
          fix:
            name === DEFAULT_CONSUMER
              ? `Skip its records with ${pasteable("linear-inbox consumers seek inbox latest")}.`
              : "Take it out of the config first.",
        });
      }
      await removeConsumer(store, name);
    },
    history: (query = {}) => listRecords(host, query),
    record: (seq) => store.read((tx) => recordAt(tx, seq)),
    browse: (query = {}) => browseLog(host, query),
    teams: () => store.read(teamKeys),
    card: (record) => cardOf(host, record),
    runs: ({ source, limit, eventful } = {}) =>
      store.read(async (tx) =>
        listRuns(tx, await knownSource(tx, source), limitOf(limit), {
          eventful: flagOf(eventful, "eventful"),
        }),
      ),
    runsByHour: (source, { hours } = {}) => store.read((tx) => hourlyRuns(tx, source, hours)),
    ...wakeMethods(host),
    reply: (target, text, { source, signal } = {}) =>
      tasks.run(signal, (linked) => reply(host, target, text, { source, signal: linked })),
    react: (target, emoji, { source, signal } = {}) =>
      tasks.run(signal, (linked) => react(host, target, emoji, { source, signal: linked })),
    move: (target, state, options = {}) =>
      tasks.run(options.signal, (signal) => move(host, target, state, { ...options, signal })),
    link: (target, url, options = {}) =>
      tasks.run(options.signal, (signal) => link(host, target, url, { ...options, signal })),
    context: (target, options = {}) =>
      tasks.run(options.signal, (linked) => context(host, target, options, linked)),
    webhookHandler: (name) =>
      webhookHandler(host, name, (source) => (daemon?.loops ?? onDemand).requestPoll(source)),
    decisions: ({ source, limit } = {}) =>
      store.read(async (tx) => listDecisions(tx, await knownSource(tx, source), limitOf(limit))),
    trace: (target, { signal } = {}) => tasks.run(signal, (linked) => trace(inspected(host), target, linked)),
    mcpServers: () => mcpServers(host.settings),
    webConfig: () => webConfig(host),
    status: async () =>
      withLaneFindings(host.settings, await status(inspected(host), daemon?.expectRun ?? expectedRun)),
    async purge({ source } = {}) {
      return { removed: await purge(store, await store.read((tx) => knownSource(tx, source))) };
    },
    async backup(given) {
      if (looksLikeConnection(given)) {
        throw new InboxError("usage", "a backup goes to a file", {
          fix: `To copy the inbox into Postgres, use the copy command. ${pasteable("linear-inbox copy --help")} shows how.`,
        });
      }
      const path = resolve(given);
      await store.backUp(path);
      return { path };
    },
    async copyTo(database) {
      const target = await openStore(locateDatabase(database), runtime.clock);
      try {
        return { database: target.label, ...(await copyStore(store, target)) };
      } finally {
        await target.close();
      }
    },
    doctor: async () => [
      ...(await checkConfig(host.settings, runtime)),
      ...(await checkStore(inspected(host))),
      ...(await laneFindings(host.settings)).map(({ problem: _, ...finding }) => finding),
      ...(await adoptionFindings(host, host.settings.sources)),
    ],
    close() {
      if (closing) return closing;
      store.limitWaits();
      unwatchConfig?.();
      const ended = tasks.close(runtime.clock, host.settings.shutdownGraceMs);
      closing = Promise.all([stop(ended), onDemand.stop(), ended, changes(() => {})])
        .then(() => {})
        .finally(() => store.close());
      return closing;
    },
  };
}
