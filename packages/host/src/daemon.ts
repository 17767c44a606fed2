import { watchConfig } from "@linear-inbox/config";
import { HOUR, repeat } from "@linear-inbox/core";
import type { StartOptions } from "./api.js";
import type { Host } from "./host.js";
import { tidy } from "./retention.js";
import { SourceLoops } from "./source-loops.js";
import { startDispatcher } from "./wakes/dispatcher.js";
import { openWebhookPorts } from "./webhook-ports.js";

/** Everything that `inbox.start()` keeps going. */
export interface Daemon {
  /** Makes what runs agree with the host's settings. */
  reconcile(): Promise<void>;
  readonly loops: SourceLoops;
  stop(): Promise<void>;
}

export function startDaemon(host: Host, options: StartOptions, reload: () => Promise<void>): Daemon {
  const loops = new SourceLoops(host, options);
  const polls = options.poll !== false;
  if (polls) loops.startMissing();
  const ports = polls ? openWebhookPorts(host, loops.requestPoll) : undefined;
  const dispatcher = startDispatcher(host, options);
  const firstTidy = tidy(host);
  const stopTidying = repeat(host.runtime.clock, HOUR, () => tidy(host));
  const unwatch = watchConfig(host.settings, host.runtime.logger, reload);

  return {
    loops,
    async reconcile() {
      dispatcher.reconcile();
      await loops.stopRemoved();
      if (polls) loops.startMissing();
      await ports?.reconcile();
    },
    async stop() {
      unwatch();
      await Promise.all([loops.stop(), ports?.stop(), dispatcher.stop(), stopTidying(), firstTidy]);
    },
  };
}
