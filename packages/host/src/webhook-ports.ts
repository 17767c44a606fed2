import { webhookAddress } from "@linear-inbox/config";
import { repeat, SECOND, type Source } from "@linear-inbox/core";
import pLimit from "p-limit";
import { type Host, logFailure } from "./host.js";
import { type Listener, listen } from "./listen.js";
import { webhookHandler } from "./webhook.js";

interface WebhookPorts {
  reconcile(): Promise<void>;
  stop(): Promise<void>;
}

const RETRY_MS = 30 * SECOND;

/** Keeps a listener on each port that a source's webhook names. Polling goes on without one that cannot be had. */
export function openWebhookPorts(host: Host, requestPoll: (source: Source) => void): WebhookPorts {
  const listeners = new Map<string, Listener>();
  const announced = new WeakMap<Source, Listener>();
  const inTurn = pLimit(1);

  async function open(address: string, name: string, port: number): Promise<void> {
    const here = (): Source[] => host.settings.sources.filter((source) => webhookAddress(source) === address);
    const route = async (request: Request): Promise<Response> => {
      const source = here().find(({ webhook }) => webhook?.path === new URL(request.url).pathname);
      return source
        ? webhookHandler(host, source.name, requestPoll)(request)
        : new Response("Not found.\n", { status: 404 });
    };
    listeners.set(address, await listen(route, name, port));
  }

  async function match(sources: readonly Source[]): Promise<void> {
    for (const [address, listener] of listeners) {
      if (sources.some((source) => webhookAddress(source) === address)) continue;
      listeners.delete(address);
      await listener.close();
    }
    for (const source of sources) {
      const address = webhookAddress(source);
      const { webhook } = source;
      if (address === undefined || webhook?.port === undefined) continue;
      if (!listeners.has(address))
        await open(address, webhook.host, webhook.port).catch(
          logFailure(host, `the webhook of ${source.name}`),
        );
      const listener = listeners.get(address);
      if (!listener || announced.get(source) === listener) continue;
      announced.set(source, listener);
      host.runtime.logger.info(`${source.name}: webhook at ${listener.url}${webhook.path}`);
    }
  }

  let stopped = false;
  const reconcile = (): Promise<void> => inTurn(() => match(stopped ? [] : host.settings.sources));
  void reconcile();
  const stopRetrying = repeat(host.runtime.clock, RETRY_MS, reconcile);
  return {
    reconcile,
    async stop() {
      stopped = true;
      await Promise.all([stopRetrying(), reconcile()]);
    },
  };
}
