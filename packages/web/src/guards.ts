import { hostnameOf, isLoopback } from "@linear-inbox/host";
import type { Context, MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With `no-referrer`, a browser would send our own forms with `Origin: null`.
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
  // That is for whoever owns the domain to decide.
  strictTransportSecurity: false,
});

export function hostOf({ req }: Context): string {
  return (req.header("host") ?? new URL(req.url).host).toLowerCase();
}

/** A site that points its own name at this machine still sends that name. */
export function knownHostsOnly(allowedHosts: readonly string[]): MiddlewareHandler {
  const allowed = new Set(allowedHosts.flatMap((name) => hostnameOf(name) ?? []));
  return async (c, next) =>
    isLoopback(hostOf(c)) || allowed.has(hostnameOf(hostOf(c)) ?? "")
      ? next()
      : c.text("This host name is not allowed. If it is yours, add it to web.allowed_hosts.\n", 403);
}

/** Whether the request comes from this page or from the user's own hand, and not from another site. */
export function isOwnRequest(c: Context): boolean {
  // The script sends this while it refreshes an address that another site chose.
  if (c.req.header("x-followed-link")) return false;
  const site = c.req.header("sec-fetch-site");
  if (site) return site === "same-origin" || site === "none";
  // Browsers leave that header out over plain HTTP, except on loopback.
  const from = c.req.header("origin") ?? c.req.header("referer");
  if (from) return URL.canParse(from) && new URL(from).host === hostOf(c);
  // No other site can make a browser send this one.
  return /^bearer /i.test(c.req.header("authorization") ?? "");
}

export const ownActionsOnly: MiddlewareHandler = async (c, next) =>
  c.req.method === "GET" || c.req.method === "HEAD" || isOwnRequest(c)
    ? next()
    : c.text("Actions must come from the page itself.\n", 403);
