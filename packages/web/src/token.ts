import { createHash, createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { DAY, SECOND } from "@linear-inbox/core";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { hostOf } from "./guards.js";
import type { Site } from "./site.js";

const SESSION_MS = 30 * DAY;
const MAX_ENDED_SESSIONS = 1000;

/** Digests are of one length, so the time taken tells nothing of either text. */
export function isSame(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** Proves that its holder knew the token, without holding it. A new token ends every session. `id` begins with the expiry. */
function session(token: string, id: string): string {
  return `${id}.${createHmac("sha256", token).update(`session until ${id}`).digest("base64url")}`;
}

/** Cookies know no ports, and two inboxes on one machine must not sign each other out. */
function cookieName(c: Context): string {
  return `linear-inbox${/:\d+$/.exec(hostOf(c))?.[0].replace(":", "-") ?? ""}`;
}

function cookieOptions(c: Context, { base }: Site) {
  // Behind a proxy, only the browser knows the scheme.
  const secure = (c.req.header("origin") ?? c.req.url).startsWith("https:");
  // A link in a chat must open signed in. `isOwnRequest` keeps such a link from acting or spending quota.
  return { httpOnly: true, sameSite: "Lax", secure, path: base || "/" } as const;
}

/** The id of the request's session, if it has one that holds. */
function sessionId(c: Context, { token, inbox, endedSessions }: Site): string | undefined {
  const cookie = getCookie(c, cookieName(c)) ?? "";
  const [id = ""] = cookie.split(".");
  const isCurrent = Number.parseInt(id, 10) > inbox.clock.now() && !endedSessions.has(id);
  return token !== undefined && isCurrent && isSame(cookie, session(token, id)) ? id : undefined;
}

export function startSession(c: Context, site: Site, token: string): void {
  const id = `${site.inbox.clock.now() + SESSION_MS}-${randomUUID()}`;
  setCookie(c, cookieName(c), session(token, id), { ...cookieOptions(c, site), maxAge: SESSION_MS / SECOND });
}

export function endSession(c: Context, site: Site): void {
  const { endedSessions } = site;
  const id = sessionId(c, site);
  if (id) endedSessions.add(id);
  for (const old of [...endedSessions].slice(0, -MAX_ENDED_SESSIONS)) endedSessions.delete(old);
  deleteCookie(c, cookieName(c), cookieOptions(c, site));
}

export function isAdmitted(c: Context, site: Site): boolean {
  if (site.token === undefined) return true;
  const bearer = /^bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  return bearer === undefined ? sessionId(c, site) !== undefined : isSame(bearer, site.token);
}
