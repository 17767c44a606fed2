import { unwatchFile, watchFile } from "node:fs";
import { HOUR, InboxError, messageOf, repeat, type Source } from "@linear-inbox/core";
import { type SourceLoop, startSourceLoop } from "@linear-inbox/runner";
import type { StartOptions } from "./api.js";
import { type Host, tidy } from "./host.js";
import { startDispatcher } from "./wakes/dispatcher.js";

/** Everything that `inbox.start()` keeps going. */
export interface Daemon {
  /** Makes what runs agree with the host's settings. */
  reconcile(): Promise<void>;
  nextRunAt(source: string): number | undefined;
  stop(): Promise<void>;
}

const WATCH_MS = 500;
/** An editor may empty a file before it writes it. */
const SETTLE_MS = 100;

/** Polls, because editors and config maps replace a file, and a watcher would stay on the old one. */
function watchConfig(host: Host, reload: () => Promise<void>): () => void {
  const { clock, logger } = host.runtime;
  const files = host.settings.watch;
  const complain = (error: unknown): void => {
    const fix = error instanceof InboxError && error.fix ? ` ${error.fix}` : "";
    logger.error(`the config was not reloaded, and the old one stays in force: ${messageOf(error)}.${fix}`);
  };
  let cancel = (): void => {};
  const changed = (now: { mtimeMs: number }, before: { mtimeMs: number }): void => {
    // A file that does not exist is reported once, with no time.
    if (now.mtimeMs === 0 && before.mtimeMs === 0) return;
    cancel();
    cancel = clock.setTimer(() => void reload().catch(complain), SETTLE_MS);
  };
  for (const file of files) watchFile(file, { interval: WATCH_MS, persistent: false }, changed);
  return () => {
    cancel();
    for (const file of files) unwatchFile(file, changed);
  };
}

export function startDaemon(host: Host, options: StartOptions, reload: () => Promise<void>): Daemon {
  const loops = new Map<Source, SourceLoop>();
  let stopped = false;

  function startMissing(): void {
    for (const source of stopped || options.poll === false ? [] : host.settings.sources) {
      if (!loops.has(source)) loops.set(source, startSourceLoop(host, source, options));
    }
  }

  async function stopAllBut(kept: readonly Source[]): Promise<void> {
    const ending = [...loops].filter(([source]) => !kept.includes(source));
    await Promise.all(ending.map(([, loop]) => loop.stop()));
    for (const [source] of ending) loops.delete(source);
  }

  startMissing();
  const dispatcher = startDispatcher(host, options);
  const firstTidy = tidy(host);
  const stopTidying = repeat(host.runtime.clock, HOUR, () => tidy(host));
  const unwatch = watchConfig(host, reload);

  return {
    async reconcile() {
      dispatcher.reconcile();
      await stopAllBut(host.settings.sources);
      startMissing();
    },
    nextRunAt: (name) => [...loops].find(([source]) => source.name === name)?.[1].nextRunAt(),
    async stop() {
      stopped = true;
      unwatch();
      await Promise.all([stopAllBut([]), dispatcher.stop(), stopTidying(), firstTidy]);
    },
  };
}
