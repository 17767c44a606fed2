import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { DAY, SECOND } from "@linear-inbox/core";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { hostOf } from "./guards.js";
import type { Site } from "./site.js";

const SESSION_MS = 30 * DAY;

/** Digests are of one length, so the time taken tells nothing of either text. */
export function isSame(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** Proves that its holder knew the token, without holding it. A new token ends every session. */
function session(token: string, expires: number): string {
  return `${expires}.${createHmac("sha256", token).update(`session until ${expires}`).digest("base64url")}`;
}

/** Cookies know no ports, and two inboxes on one machine must not sign each other out. */
function cookieName(c: Context): string {
  return `linear-inbox${/:\d+$/.exec(hostOf(c))?.[0].replace(":", "-") ?? ""}`;
}

export function startSession(c: Context, { base, inbox }: Site, token: string): void {
  setCookie(c, cookieName(c), session(token, inbox.clock.now() + SESSION_MS), {
    httpOnly: true,
    sameSite: "Strict",
    // Behind a proxy, only the browser knows the scheme.
    secure: (c.req.header("origin") ?? c.req.url).startsWith("https:"),
    path: base || "/",
    maxAge: SESSION_MS / SECOND,
  });
}

export function isAdmitted(c: Context, { token, inbox }: Site): boolean {
  if (token === undefined) return true;
  const bearer = /^bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  if (bearer !== undefined) return isSame(bearer, token);
  const cookie = getCookie(c, cookieName(c)) ?? "";
  const expires = Number.parseInt(cookie, 10);
  return expires > inbox.clock.now() && isSame(cookie, session(token, expires));
}
