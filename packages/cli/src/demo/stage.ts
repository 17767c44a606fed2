import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Inbox, type InboxOptions, linear, openInbox } from "@linear-inbox/host";
import { type Simulator, startSimulator } from "@linear-inbox/simulator";

export interface Stage {
  simulator: Simulator;
  inbox: Inbox;
}

/** A simulated Linear on loopback and an inbox in a temporary folder, for as long as `play` takes. */
export async function onStage(
  { schedule, ...options }: InboxOptions & { schedule?: string },
  play: (stage: Stage) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "linear-inbox-demo-"));
  const simulator = await startSimulator({ now: options.clock?.now });
  try {
    const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, schedule });
    const inbox = await openInbox({ ...options, database: join(folder, "inbox.db"), sources: [source] });
    await play({ simulator, inbox }).finally(() => inbox.close());
  } finally {
    await simulator.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
