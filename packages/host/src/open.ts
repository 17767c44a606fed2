import type { DataOf, InboxOptions } from "@linear-inbox/config";
import { type Finding, InboxError, type Source } from "@linear-inbox/core";
import { findingOf } from "@linear-inbox/inspect";
import { withDefaults } from "@linear-inbox/network";
import type { LinearData } from "@linear-inbox/source-linear";
import { openStore } from "@linear-inbox/store";
import type { Inbox } from "./api.js";
import { applySettings, createHost, type Host } from "./host.js";
import { inboxOf } from "./inbox.js";
import { checkConfig } from "./inspected.js";
import { loadSettings } from "./load-settings.js";

export async function openHost(options: InboxOptions): Promise<Host> {
  const runtime = withDefaults(options);
  const settings = await loadSettings(options);
  const store = await openStore(settings.database, runtime.clock, runtime.logger);
  try {
    await applySettings(store, settings, runtime.logger);
  } catch (error) {
    await store.close();
    throw error;
  }
  return createHost(store, runtime, settings);
}

/**
 * Opens an inbox, making its database if there is none. It polls nothing until `sync` or `start`.
 *
 * @example
 * const inbox = await openInbox({ sources: [linear({ apiKey, schedule: "10s" })] });
 * const agent = await inbox.consumer("agent", { from: "earliest" });
 * inbox.start();
 * for await (const record of agent.records({ signal })) await handle(record);
 * await inbox.close();
 */
export async function openInbox<S extends Source = Source<LinearData>>(
  options: InboxOptions<S> = {},
): Promise<Inbox<DataOf<S>>> {
  // The database holds JSON. Its type is the sources' word.
  const untyped = options as InboxOptions;
  return inboxOf(await openHost(untyped), untyped) as Inbox<DataOf<S>>;
}

/** `inbox.doctor()`, also for a database that does not open. */
export async function diagnose(options: InboxOptions): Promise<Finding[]> {
  try {
    const inbox = await openInbox(options);
    return await inbox.doctor().finally(() => inbox.close());
  } catch (error) {
    if (!(error instanceof InboxError) || error.code !== "storage") throw error;
    const findings = await checkConfig(await loadSettings(options), withDefaults(options));
    return [...findings, findingOf(error, "Database")];
  }
}
