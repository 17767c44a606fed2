import { setMaxListeners } from "node:events";
import { MINUTE, Notifier, SECOND, sleep, type WakeEntry } from "@linear-inbox/core";
import { pump } from "@linear-inbox/wake";
import type { StartOptions } from "../api.js";
import { type Host, logFailure } from "../host.js";
import { markRead, sort } from "./chores.js";
import { allPolicies, targetOf } from "./policies.js";

interface Dispatcher {
  /** Starts what a reload has added. What it has changed or removed needs nothing: each loop reads the settings. */
  reconcile(): void;
  stop(): Promise<void>;
}

const CHORE_MS = SECOND;
const AFTER_FAILURE_MS = MINUTE;

/** Keeps a loop going for each receiver, one for routing and one for read marks. */
export function startDispatcher(host: Host, options: StartOptions): Dispatcher {
  const { clock } = host.runtime;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const loops = new Map<string, Promise<unknown>>();

  function onWake(wake: WakeEntry): void {
    try {
      options.onWake?.(wake);
    } catch (error) {
      logFailure(host, "onWake")(error);
    }
  }

  async function keepDoing(what: string, chore: () => Promise<unknown>): Promise<void> {
    const notifier = new Notifier();
    const unwatch = host.store.watch(notifier.notify);
    while (!signal.aborted) {
      const worked = await chore().catch(logFailure(host, what));
      if (worked === undefined || worked === false) await sleep(clock, AFTER_FAILURE_MS, signal);
      else await notifier.wait(clock, CHORE_MS, signal);
    }
    unwatch();
  }

  function ensure(what: string, loop: (what: string) => Promise<void>): void {
    if (signal.aborted || loops.has(what)) return;
    const running = loop(what).catch(logFailure(host, what));
    loops.set(
      what,
      running.finally(() => loops.delete(what)),
    );
  }

  function reconcile(): void {
    for (const { consumer } of allPolicies(host.settings)) {
      const current = () => targetOf(host, consumer);
      if (current() && options.wake !== false)
        ensure(`waking ${consumer}`, () => pump(host, consumer, current, { signal, onWake }));
      // After the pumps have looked, so that a lead that is back gets its own records.
      ensure("routing", (what) =>
        sleep(clock, CHORE_MS, signal).then(() => keepDoing(what, () => sort(host))),
      );
      ensure("marking read", (what) => keepDoing(what, () => markRead(host, signal, AFTER_FAILURE_MS)));
    }
  }

  reconcile();
  return {
    reconcile,
    async stop() {
      stopping.abort();
      await Promise.all(loops.values());
    },
  };
}
