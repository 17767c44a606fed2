import { join } from "node:path";
import { linear } from "@linear-inbox/host";
import { newSandbox } from "../../../test/support/command.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

/**
 * A folder with a config for a simulator, past its baseline. `inbox` is the library on the same
 * database: a quicker way than the command to set a scene and to look at it afterwards.
 */
export async function newInstallation(keys: object = {}, rest: Record<string, unknown> = {}) {
  const simulator = await newSimulator();
  const sandbox = newSandbox();
  const config = sandbox.configure(simulator, keys, rest);
  const location = join(sandbox.folder, "inbox.db");
  const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url });
  const inbox = await newInbox({ location }, { sources: [source] });
  await inbox.sync();
  return {
    ...sandbox,
    simulator,
    config,
    location,
    inbox,
    /** Stores one comment for each text. */
    async receive(...bodies: string[]) {
      for (const body of bodies) {
        simulator.advance(1);
        simulator.comment({ body });
      }
      await inbox.sync();
    },
    unread: async (name = "inbox") => (await (await inbox.consumer(name)).read()).unread,
  };
}

export function bodiesOf(records): string[] {
  return records.map(({ data }) => data.comment?.body);
}
