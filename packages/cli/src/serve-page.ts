import { resolve } from "node:path";
import { repeat, SECOND, toFault } from "@linear-inbox/core";
import type { WebConfig } from "@linear-inbox/host";
import type { Page } from "@linear-inbox/web";
import { faultLines } from "./format.js";
import type { Session } from "./session.js";

const LOOK_MS = SECOND;

type Settings = Partial<WebConfig>;

interface Serving {
  /** As they stand now. Undefined if no page is wanted. */
  settings(): Settings | undefined;
  /** Whether it is an error if the page cannot be served at the start. */
  required: boolean;
  onServed(page: Page): void | Promise<void>;
}

/** Equal for equal settings. Undefined while the token is unset, which `serveWeb` reports. */
function fingerprintOf(settings: Settings): string | undefined {
  try {
    return JSON.stringify([settings, settings.token?.()]);
  } catch {
    return undefined;
  }
}

/**
 * Serves the page as the settings say, through reloads, until the returned function is called.
 * A port that cannot be had is reported once and tried again.
 */
export async function servePage({ inbox, output }: Session, serving: Serving): Promise<() => Promise<void>> {
  const named = output.config ?? process.env.LINEAR_INBOX_CONFIG;
  let listener: Page | undefined;
  let served: string | undefined;
  let reported: string | undefined;

  async function reconcile(): Promise<void> {
    const settings = serving.settings();
    const wanted = settings && fingerprintOf(settings);
    if (listener && wanted === served) return;
    await listener?.close();
    listener = undefined;
    if (!settings) return;
    listener = await (await import("@linear-inbox/web")).serveWeb(inbox, settings, named && resolve(named));
    served = wanted;
    reported = undefined;
    await serving.onServed(listener);
  }

  function report(error: unknown): void {
    const fault = faultLines(toFault(error, "network")).join("\n");
    const rest = serving.required ? "is tried again" : "polling goes on";
    if (fault !== reported) output.logger.error(`the page is not served, and ${rest}: ${fault}`);
    reported = fault;
  }

  await reconcile().catch(async (error: unknown) => {
    if (!serving.required) return report(error);
    await listener?.close();
    throw error;
  });
  const stopLooking = repeat(inbox.clock, LOOK_MS, () => reconcile().catch(report));
  return async () => {
    await stopLooking();
    await listener?.close();
  };
}
