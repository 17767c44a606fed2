import { configFindings, mcpServers, type Settings } from "@linear-inbox/config";
import type { Finding, Runtime, Source } from "@linear-inbox/core";
import { checkSources, findingOf, type Inspected, type Setup } from "@linear-inbox/inspect";
import { askAny } from "./abilities.js";
import { checkAgents } from "./agents.js";
import type { Host } from "./host.js";
import { nothingToPoll } from "./nothing-to-poll.js";

function setupOf(settings: Settings): Setup {
  const { sources, idleSources, consumers } = settings;
  return {
    sources,
    idleSources,
    consumers,
    locate: (link) => askAny(settings, (source) => source.locate?.(link)),
    viewerOf: (cursor) => askAny(settings, (source) => source.viewerOf?.(cursor)),
    nothingToPoll: (name) => nothingToPoll(settings, name),
  };
}

export function inspected({ store, runtime, settings }: Host): Inspected {
  return { ...setupOf(settings), store, runtime };
}

/** The part of `doctor` that needs no database. */
export async function checkConfig(settings: Settings, runtime: Runtime): Promise<Finding[]> {
  const servers = mcpServers(settings);
  function mcpNote({ name, mcpServer }: Source): string {
    const server = mcpServer?.name ?? name.replace(":", "-");
    const origin = server in settings.mcpServers ? " (from mcp_servers)" : "";
    return server in servers ? `; MCP registered as ${server}${origin}` : "";
  }
  const config: Finding = settings.problem
    ? findingOf(settings.problem, "Config")
    : { level: "ok", message: `Config: ${settings.file ?? "no file"}` };
  return [
    config,
    ...configFindings(settings),
    ...(await checkAgents(settings)),
    ...(await checkSources(setupOf(settings), runtime, mcpNote)),
  ];
}
