import { html } from "hono/html";
import { link, type Site } from "../site.js";
import { brand, documentOf } from "./layout.js";
import { callout, type Html } from "./parts.js";

export function signInPage(site: Site, next: string, wrong: boolean): Html {
  return documentOf(
    site,
    "Sign in",
    html`<main class="alone">
  ${brand(site)}
  <h1>Sign in</h1>
  <p class="muted">This inbox asks for its token, which is <code>web.token</code> in the config.</p>
  ${wrong && html`<div role="alert">${callout({ tone: "bad", text: "That is not the token." })}</div>`}
  <form method="post" action="${link(site, "/sign-in")}">
    <input type="hidden" name="next" value="${next}">
    <label for="token">Token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    <button class="primary">Sign in</button>
  </form>
</main>`,
  );
}
