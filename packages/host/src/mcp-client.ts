import {
  clientMcpServers,
  type InboxOptions,
  type McpServerEntry,
  type Settings,
} from "@linear-inbox/config";
import { parseName } from "@linear-inbox/core";
import { DEFAULT_CONSUMER, hasConsumer, unknownConsumer } from "@linear-inbox/queue";
import { peekAt } from "./database.js";
import { loadSettings } from "./load-settings.js";

async function requireConsumer({ consumers, database }: Settings, name: string): Promise<void> {
  if (name === DEFAULT_CONSUMER || consumers.has(name)) return;
  if (!(await peekAt(database, (tx) => hasConsumer(tx, name)))) throw unknownConsumer(name);
}

/** All that an agent's MCP config needs: the inbox's own server, started by `argv`, and those for writes. */
export async function clientServers(
  options: InboxOptions,
  argv: readonly string[],
  consumer?: string,
): Promise<Record<string, McpServerEntry>> {
  const settings = await loadSettings(options);
  if (consumer) await requireConsumer(settings, parseName(consumer, "consumer"));
  return clientMcpServers(settings, argv);
}
