import { InboxError } from "@linear-inbox/core";
import { checkWebAccess, type Inbox } from "@linear-inbox/host";
import { createApp } from "./app.js";
import { Outcomes } from "./outcomes.js";
import type { MadeToken } from "./site.js";
import { SyncPresses } from "./sync-presses.js";

/** The config's `web` section does not apply to a handler. */
export interface WebOptions {
  /** Where the host mounts it, such as `/inbox`. Requests must arrive with that path still on them. */
  basePath?: string | undefined;
  /** At least 16 characters. `false` says that the host checks who is asking before it calls the handler. */
  token?: string | false | undefined;
  /** Names that the `Host` header may have, besides loopback's. They need a `token`. */
  allowedHosts?: string[] | undefined;
  /** The inbox's config file. The commands that the page advises then have `--config` with it. */
  configFile?: string | undefined;
}

/**
 * The page, `/healthz` and `/metrics` as a handler for any server that speaks `Request` and `Response`. It cannot see
 * who connected, so give it a token unless that server listens on loopback only. In a process that never calls
 * `start`, call `inbox.watchConfig()` to follow a config file.
 * `/healthz` gives a `status`: `ok`, or with 503 `no-database`, `read-only`, `not-polling` (the `run` that polled a
 * source has ended) or `failing`. Its `stalled` gives each stuck consumer's `reason`: `paused` or `held`, or after
 * five minutes `unavailable`, `following-off` or `no-receiver`. Without the token, the body has no names.
 */
export function webHandler<Data>(
  inbox: Inbox<Data>,
  options: WebOptions = {},
): (request: Request) => Promise<Response> {
  return handlerOf(inbox, options);
}

export function handlerOf<Data>(
  inbox: Inbox<Data>,
  { basePath = "", token, allowedHosts = [], configFile }: WebOptions,
  madeToken?: MadeToken,
): (request: Request) => Promise<Response> {
  checkWebAccess({ token, allowedHosts });
  if (!/^(\/[\w~-][\w.~-]*)*\/?$/.test(basePath)) {
    throw new InboxError("config", `basePath: ${JSON.stringify(basePath)} is not a path`, {
      fix: "Give one such as /inbox.",
    });
  }
  const base = basePath.replace(/\/$/, "");
  const site = {
    inbox,
    base,
    token: token || undefined,
    madeToken,
    endedSessions: new Set<string>(),
    outcomes: new Outcomes(),
    presses: new SyncPresses(),
  };
  const app = createApp(site, allowedHosts, configFile);
  return async (request) => app.fetch(request);
}
