import type { Context } from "hono";
import { formOf } from "../form.js";
import { link, type Site } from "../site.js";
import { endSession, isSame, startSession } from "../token.js";
import { signInPage } from "../views/sign-in.js";

/** Only a plain path under our own is returned to, so the form cannot send anyone elsewhere. */
function ownPage(site: Site, wanted: string): string {
  const [path = "", query] = wanted.split("?");
  const rest = path.startsWith(site.base) ? path.slice(site.base.length) : "";
  const parameters = new URLSearchParams(query);
  // Someone may try the token there, and it must not come back in the form.
  parameters.delete("token");
  return link(site, /^(\/[\w-]+)+$/.test(rest) ? rest : "/", Object.fromEntries(parameters));
}

function refuse(c: Context, site: Site, next: string, wrong: boolean): Response | Promise<Response> {
  return c.html(signInPage(site, ownPage(site, next), wrong), 401, { "www-authenticate": "Bearer" });
}

export function askForToken(c: Context, site: Site): Response | Promise<Response> {
  // An action is not repeated after signing in. The page that it was on is shown again.
  const url = c.req.method === "POST" ? (c.req.header("referer") ?? "") : c.req.url;
  const { pathname = "", search = "" } = URL.canParse(url) ? new URL(url) : {};
  return refuse(c, site, pathname + search, false);
}

export async function signIn(c: Context, site: Site): Promise<Response> {
  const form = await formOf(c);
  const next = form.get("next") ?? "";
  if (site.token !== undefined) {
    if (!isSame(form.get("token")?.trim() ?? "", site.token)) return refuse(c, site, next, true);
    startSession(c, site, site.token);
  }
  return c.redirect(ownPage(site, next), 303);
}

/** With no key or an old one, the page that follows asks for the token. */
export function signInByLink(c: Context, site: Site): Response {
  const { token, madeToken } = site;
  if (token && madeToken && isSame(c.req.query("key") ?? "", madeToken.linkKey)) startSession(c, site, token);
  return c.redirect(link(site, "/"), 303);
}

export function signOut(c: Context, site: Site): Response {
  endSession(c, site);
  return c.redirect(link(site, "/"), 303);
}
