import { networkInterfaces } from "node:os";
import { messageOf } from "@linear-inbox/core";
import {
  checkWebAccess,
  type Inbox,
  type Listener,
  listen,
  type WebConfig,
  webTokenFile,
} from "@linear-inbox/host";
import { handlerOf } from "./handler.js";
import { keptToken, newToken } from "./token-file.js";

export const DEFAULT_PORT = 8788;

export interface Page extends Listener {
  /** Set if the config has no token. */
  signInUrl: string | undefined;
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
}

/** Loopback keeps out other machines, and not the other users and processes of this one. */
async function makeToken(
  inbox: Inbox,
): Promise<{ token: string; file: string | undefined; linkKey: string }> {
  const file = webTokenFile((await inbox.status()).database);
  const linkKey = newToken();
  try {
    return { token: keptToken(file), file, linkKey };
  } catch (error) {
    inbox.logger.warn(
      `the page's token cannot be kept in ${file} (${messageOf(error)}), so a sign-in lasts only until a restart. Remove that file, or set web.token.`,
    );
    return { token: newToken(), file: undefined, linkKey };
  }
}

/** Serves the page on a port of its own. */
export async function serveWeb(inbox: Inbox, config: Partial<WebConfig>, configFile?: string): Promise<Page> {
  const { host = "127.0.0.1", port = DEFAULT_PORT, allowedHosts = [] } = config;
  const given = config.token?.();
  checkWebAccess({ host, token: given, allowedHosts });
  const made = given === undefined ? await makeToken(inbox) : undefined;
  const everywhere = host === "0.0.0.0" || host === "::";
  const names = [host, ...allowedHosts, ...(everywhere ? ownAddresses() : [])];
  const options = { token: given ?? made?.token, allowedHosts: names, configFile };
  const listener = await listen(handlerOf(inbox, options, made), host, port);
  return { ...listener, signInUrl: made && `${listener.url}/sign-in?key=${made.linkKey}` };
}
