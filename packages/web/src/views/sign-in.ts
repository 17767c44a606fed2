import { html } from "hono/html";
import { link, type Site } from "../site.js";
import { brand, documentOf } from "./layout.js";
import { callout, type Html } from "./parts.js";

function whereItIs({ madeToken }: Site): Html {
  if (!madeToken)
    return html`This inbox asks for its token: <code>web.token</code> in the config, or the one given to <code>webHandler</code>.`;
  const { file } = madeToken;
  return html`Open the link that linear-inbox printed when it started${file && html`, or give the token from <code>${file}</code>`}.`;
}

export function signInPage(site: Site, next: string, wrong: boolean): Html {
  return documentOf(
    site,
    "Sign in",
    html`<main class="alone">
  ${brand(site)}
  <h1>Sign in</h1>
  <p class="muted">${whereItIs(site)}</p>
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
