import { repeat, SECOND, toFault } from "@linear-inbox/core";
import type { Listener, WebConfig } from "@linear-inbox/host";
import { faultLines } from "./format.js";
import type { Session } from "./session.js";

const LOOK_MS = SECOND;

/** Equal for equal settings. Undefined while the token is unset, which `serveWeb` reports. */
function fingerprintOf(config: WebConfig): string | undefined {
  try {
    return JSON.stringify([config, config.token()]);
  } catch {
    return undefined;
  }
}

/**
 * Serves the page as the config's `web` section says, through reloads, until the returned function is called.
 * A port that cannot be had is reported once and tried again; polling goes on without it.
 */
export async function servePage({ inbox, output }: Session): Promise<() => Promise<void>> {
  let listener: Listener | undefined;
  let served: string | undefined;
  let reported: string | undefined;

  async function reconcile(): Promise<void> {
    const settings = inbox.webConfig();
    const wanted = settings && fingerprintOf(settings);
    if (listener && wanted === served) return;
    await listener?.close();
    listener = undefined;
    if (!settings) return;
    try {
      listener = await (await import("@linear-inbox/web")).serveWeb(inbox, settings);
      served = wanted;
      reported = undefined;
      output.say(`The page is at ${listener.url}`);
    } catch (error) {
      const fault = faultLines(toFault(error, "network")).join("\n");
      if (fault !== reported) output.logger.error(`the page is not served, and polling goes on: ${fault}`);
      reported = fault;
    }
  }

  await reconcile();
  const stopLooking = repeat(inbox.clock, LOOK_MS, reconcile);
  return async () => {
    await stopLooking();
    await listener?.close();
  };
}
