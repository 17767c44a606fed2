import type { WebConfig } from "./api.js";
import type { Host } from "./host.js";

export function webConfig({ settings: { web } }: Host): WebConfig | undefined {
  if (!web) return undefined;
  return {
    host: web.host,
    port: web.port,
    allowedHosts: [...(web.allowedHosts ?? [])],
    token() {
      if (web.problem) throw web.problem;
      return web.token;
    },
  };
}
