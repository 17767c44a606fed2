import { join } from "node:path";
import { isPostgres } from "@linear-inbox/core";
import { stateFolder } from "@linear-inbox/source-linear";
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

/** Where the page keeps a token that it made. `database` is as `status` gives it. */
export function webTokenFile(database: string): string {
  return isPostgres(database) ? join(stateFolder(), "web-token") : `${database}-web-token`;
}
