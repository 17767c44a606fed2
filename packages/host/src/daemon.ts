import { watchConfig, webhookAddress } from "@linear-inbox/config";
import { HOUR, repeat, type Source } from "@linear-inbox/core";
import type { ExpectRun } from "@linear-inbox/inspect";
import { expectedRun, startSchedulerHeartbeat } from "@linear-inbox/runner";
import type { StartOptions } from "./api.js";
import type { Host } from "./host.js";
import { removeOldRecords } from "./retention.js";
import { SourceLoops } from "./source-loops.js";
import { startWaking } from "./waking.js";
import { openWebhookPorts } from "./webhook-ports.js";

/** Everything that `inbox.start()` keeps going. */
export interface Daemon {
  /** Makes what runs agree with the host's settings. */
  reconcile(): Promise<void>;
  /** The same for one source that has joined the settings or left them. */
  follow(source: Source): Promise<void>;
  readonly loops: SourceLoops;
  /** Asks its own loops, and works it out for those of other processes. */
  readonly expectRun: ExpectRun;
  /** Polls and writes go on until its receivers have ended, and `others` have, so that a stop still reaches them. */
  stop(others?: Promise<unknown>): Promise<void>;
}

export function startDaemon(host: Host, options: StartOptions, reload: () => Promise<void>): Daemon {
  const waking = startWaking(host, options);
  const loops = new SourceLoops(host, {
    ...options,
    onRun(run) {
      waking.afterRun();
      options.onRun?.(run);
    },
  });
  const polls = options.poll !== false;
  const heartbeat = polls ? startSchedulerHeartbeat(host, () => host.settings.sources) : undefined;
  if (polls) loops.startMissing();
  const ports = polls ? openWebhookPorts(host, loops.requestPoll) : undefined;

  const firstRetention = removeOldRecords(host);
  const stopRetention = repeat(host.runtime.clock, HOUR, () => removeOldRecords(host));
  const unwatch = watchConfig(host.settings, host.runtime.logger, reload);

  return {
    loops,
    expectRun(scheduler, state, now) {
      if (scheduler.process !== heartbeat?.process) return expectedRun(scheduler, state, now);
      const dueAt = loops.nextRunAt(state.name);
      return dueAt === undefined ? undefined : expectedRun(scheduler, state, now, dueAt);
    },
    async reconcile() {
      waking.reconcile();
      await loops.stopRemoved();
      if (polls) loops.startMissing();
      await Promise.all([heartbeat?.update(), ports?.reconcile()]);
    },
    async follow(source) {
      await loops.stopIfRemoved(source);
      if (polls) loops.start(source);
      await Promise.all([heartbeat?.update(), webhookAddress(source) && ports?.reconcile()]);
    },
    async stop(others) {
      unwatch();
      await Promise.all([waking.drain(), others]);
      const polling = loops.stop().then(() => heartbeat?.stop());
      await Promise.all([polling, ports?.stop(), waking.stop(), stopRetention(), firstRetention]);
    },
  };
}
