import type { Source } from "@linear-inbox/core";

/** Linear's own MCP server, under a name that agent hosts accept: `linear`, or `linear-<label>`. */
export function mcpServerOf(source: string): Source["mcpServer"] {
  const label = source.replace(/^linear:/, "").replace(/[.:]/g, "-");
  return { name: source === "linear" ? source : `linear-${label}`, url: "https://mcp.linear.app/mcp" };
}
