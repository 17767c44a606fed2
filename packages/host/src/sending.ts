import { setMaxListeners } from "node:events";
import { SECOND, sleep } from "@linear-inbox/core";
import { keepSending, sendDue } from "@linear-inbox/dispatcher";
import type { Host } from "./host.js";

/** With the default grace and the time that a command has to end, a shutdown stays within a container's ten seconds. */
const LAST_WRITES_MS = SECOND;

export interface Sending {
  /** Sends what is due, and ends. Once `shutdown` aborts it has a second for that, and the rest goes at the next start. */
  finish(shutdown: AbortSignal): Promise<void>;
}

/** Sends the outbox as it fills. A shutdown does not end that, since receivers still answer during their grace. */
export function startSending(host: Host): Sending {
  const sources = () => host.settings.sources;
  const [finishing, ending] = [new AbortController(), new AbortController()];
  const { signal } = ending;
  setMaxListeners(0, signal);
  const sending = keepSending(host, sources, { signal, finish: finishing.signal });
  return {
    async finish(shutdown) {
      finishing.abort();
      const lastMs = Math.min(LAST_WRITES_MS, host.settings.shutdownGraceMs);
      const endSoon = (): void => void sleep(host.runtime.clock, lastMs, signal).then(() => ending.abort());
      if (shutdown.aborted) endSoon();
      else shutdown.addEventListener("abort", endSoon, { signal });
      await sending;
      await sendDue(host, sources(), signal, { retryFailed: !shutdown.aborted });
      ending.abort();
    },
  };
}
