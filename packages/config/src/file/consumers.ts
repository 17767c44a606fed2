import { AGENT_WORKDIR, addConsumers } from "../consumers.js";
import { commonSchema } from "../schema/inbox.js";
import type { Settings } from "../settings.js";
import { isTree } from "./document.js";
import type { ConfigFile } from "./file.js";
import type { Unset } from "./variables.js";

function addConsumer(settings: Settings, file: ConfigFile, name: string, written: unknown): void {
  const consumers = file.read(commonSchema.shape.consumers, { [name]: written }, ["consumers"]);
  for (const { wake } of Object.values(consumers))
    if (wake?.agent) wake.workdir ??= file.resolve(AGENT_WORKDIR);
  file.blame([], () => addConsumers(settings, consumers));
}

/** `consumers` has its variables filled, all but the `unset` ones. */
export function readConsumers(
  settings: Settings,
  file: ConfigFile,
  consumers: Record<string, unknown>,
  unset: Unset[],
): void {
  for (const [name, written = {}] of Object.entries(consumers)) {
    const incomplete = unset.some(({ path }) => path[1] === name);
    const keys = isTree(written) ? written : {};
    // A receiver that lacks a variable can be neither checked nor called, but its rules hold all the same.
    const { exec, http, agent_args, sandbox, ...rest } = isTree(keys.wake) ? keys.wake : {};
    addConsumer(
      settings,
      file,
      name,
      incomplete ? { ...keys, wake: { ...rest, mcp: !rest.agent } } : written,
    );
    const consumer = settings.consumers.get(name);
    if (!consumer?.wake) continue;
    consumer.wake.cwd ??= file.folder;
    if (!incomplete) continue;
    consumer.incomplete = true;
    consumer.receiver = http ? "http" : rest.mcp && !exec ? "mcp" : "command";
    consumer.wake.mcp = consumer.receiver === "mcp";
  }
}
