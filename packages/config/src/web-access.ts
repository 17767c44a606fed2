import { OptionError } from "@linear-inbox/core";
import type { WebSettings } from "./settings.js";

const MIN_TOKEN_LENGTH = 16;
const TOKEN_FIX = "Make one with `openssl rand -hex 24`, and give it as web.token.";

/** A name or address as a URL spells it, without its port. Undefined if it is neither. */
export function hostnameOf(host: string): string | undefined {
  if (!/^[\w.:[\]-]+$/.test(host)) return undefined;
  const bareIpv6 = !host.startsWith("[") && host.indexOf(":") !== host.lastIndexOf(":");
  const url = `http://${bareIpv6 ? `[${host}]` : host}`;
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostnameOf(host) ?? "");
}

/** Refuses settings that would show the inbox beyond this machine to anyone. `token: false` waives that. */
export function checkWebAccess({
  host,
  token,
  allowedHosts = [],
  problem,
}: Omit<WebSettings, "token"> & { token?: string | false | undefined }): void {
  if (problem) throw problem;
  const refuse = (key: string, wrong: string, fix: string): never => {
    throw new OptionError(["web", key], wrong, fix);
  };
  const names = [
    ...(host === undefined ? [] : [{ key: "host", name: host }]),
    ...allowedHosts.map((name) => ({ key: "allowed_hosts", name })),
  ];
  for (const { key, name } of names) {
    if (hostnameOf(name) === undefined)
      refuse(
        key,
        `${JSON.stringify(name)} is not a host`,
        "Give a name or an address, with no scheme or path.",
      );
    if (token === undefined && !isLoopback(name))
      refuse(key, `${name} is not loopback, so the page needs a token`, TOKEN_FIX);
  }
  if (token === undefined || token === false) return;
  if (token.length < MIN_TOKEN_LENGTH)
    refuse("token", `is shorter than ${MIN_TOKEN_LENGTH} characters`, TOKEN_FIX);
  if (!/^[!-~]{1,512}$/.test(token)) refuse("token", "cannot be sent in a header", TOKEN_FIX);
}
