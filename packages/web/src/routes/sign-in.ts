import type { Context } from "hono";
import { formOf } from "../form.js";
import { link, type Site } from "../site.js";
import { isSame, startSession } from "../token.js";
import { SECTIONS } from "../views/layout.js";
import { signInPage } from "../views/sign-in.js";

/** Only one of our own pages is returned to, so the form cannot send anyone elsewhere. */
function ownPage(site: Site, wanted: string): string {
  const [path, query] = wanted.split("?");
  const section = SECTIONS.find((section) => link(site, section.path) === path);
  const parameters = new URLSearchParams(query);
  // Someone may try the token there, and it must not come back in the form.
  parameters.delete("token");
  return link(site, section?.path ?? "/", Object.fromEntries(parameters));
}

function refuse(c: Context, site: Site, next: string, wrong: boolean): Response | Promise<Response> {
  return c.html(signInPage(site, ownPage(site, next), wrong), 401, { "www-authenticate": "Bearer" });
}

export function askForToken(c: Context, site: Site): Response | Promise<Response> {
  const { pathname, search } = new URL(c.req.url);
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
