import { readFileSync } from "node:fs";
import { createServer, request as forward, type IncomingHttpHeaders } from "node:http";
import { request } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { type EngineName, engines } from "../../../test/support/database.js";
import { newCertificate } from "../../../test/support/http-proxy.js";
import { chromiumPath, launch, visit } from "./chromium.js";
import { FAILING, newSite, TOKEN } from "./harness.js";

const BASE = "/tools/inbox";
/** A name in the test certificate. It is never looked up: every connection goes to loopback. */
const NAME = "agent.test";

/** The page under a base path, behind a proxy that ends TLS and passes on that path alone, with `Host`. */
async function deployed(engine: EngineName) {
  const consumers = {
    ...FAILING,
    guarded: { wake: { handler() {}, maxPerIssue: 1 } },
    session: { wake: { mcp: true, coalesce: 0 } },
  };
  const site = await newSite({ engine, consumers, basePath: BASE, token: TOKEN, allowedHosts: [NAME] });
  const proxy = createServer((incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(BASE)) return void outgoing.writeHead(502).end();
    const onward = forward(site.url + url, { method, headers, agent: false }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close().closeAllConnections());
  const certificate = newCertificate();
  const port = await certificate.secure(proxy.address().port);
  return { ...site, port, ca: readFileSync(certificate.file) };
}

/** Sends what a browser would from one of the page's own views, and keeps its cookie. */
function clientOf({ port, ca }: { port: number; ca: Buffer }) {
  const host = `${NAME}:${port}`;
  let cookie = "";
  return (path: string, form?: URLSearchParams) =>
    new Promise<{ status: number; headers: IncomingHttpHeaders; text: string }>((resolve, reject) => {
      const headers = {
        host,
        cookie,
        "sec-fetch-site": "same-origin",
        ...(form && { origin: `https://${host}` }),
      };
      const options = { host: "127.0.0.1", port, path, ca, headers, method: form ? "POST" : "GET" };
      const sent = request(options, async (answer) => {
        cookie = answer.headers["set-cookie"]?.[0].split(";")[0] ?? cookie;
        const text = Buffer.concat(await answer.toArray()).toString();
        resolve({ status: answer.statusCode, headers: answer.headers, text });
      });
      sent.on("error", reject).end(form?.toString());
    });
}

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1].replaceAll("&amp;", "&");

/** Links to Linear and within the page are left out. */
function linksOf(page: string): string[] {
  return (page.match(/<(a|link|script|img)\s[^>]*>/g) ?? [])
    .flatMap((tag) => attribute(tag, "href") ?? attribute(tag, "src") ?? [])
    .filter((link) => !/^(#|https:\/\/linear\.app\/)/.test(link))
    .map((link) => link.split("#")[0]);
}

function formsOf(page: string) {
  return [...page.matchAll(/(<form\s[^>]*>)(.*?)<\/form>/gs)].map(([, tag, inner]) => ({
    action: attribute(tag, "action"),
    posts: attribute(tag, "method") === "post",
    fields: new URLSearchParams(
      (inner.match(/<input\s[^>]*>/g) ?? []).map((input) => [
        attribute(input, "name"),
        attribute(input, "value") ?? "",
      ]),
    ),
  }));
}

/** Links with the same path and parameter names lead to the same kind of page. */
const kindOf = (link: string): string => link.replace(/=[^&]*/g, "");

test.each(engines)("behind TLS, under a base path and on %s, every link and form works", async (engine) => {
  const site = await deployed(engine);
  // The second comment is one too many for the loop guard, and each leaves an uncertain wake.
  const issue = site.simulator.addIssue();
  for (const body of ["one", "two"]) {
    site.simulator.advance(1);
    site.simulator.comment({ issue, body });
    await site.inbox.sync();
  }
  await (await site.inbox.consumer("session")).waitForWake({ timeout: "5s" });
  const send = clientOf(site);

  const [signIn] = formsOf((await send(`${BASE}/sources`)).text);
  signIn.fields.set("token", TOKEN);
  const { headers } = await send(signIn.action, signIn.fields);
  expect(headers.location).toBe(`${BASE}/sources`);
  expect(headers["set-cookie"][0]).toMatch(/; Path=\/tools\/inbox; HttpOnly; Secure; SameSite=Lax$/);

  // Both grow while they are walked.
  const links = new Map([BASE, `${BASE}/metrics`, `${BASE}/healthz`].map((link) => [link, link]));
  const actions = new Map<string, URLSearchParams>();
  async function open(link: string): Promise<void> {
    const { status, text } = await send(link);
    expect({ link, status }).toEqual({ link, status: 200 });
    if (!text.startsWith("<!doctype")) return;
    for (const found of linksOf(text)) links.set(kindOf(found), found);
    for (const { action, posts, fields } of formsOf(text)) {
      if (posts) actions.set(action, fields);
      else links.set(kindOf(`${action}?${fields}`), `${action}?${fields}`);
    }
  }
  for (const link of links.values()) await open(link);
  const under = (...paths: string[]) => expect.arrayContaining(paths.map((path) => BASE + path));
  expect([...links.keys()]).toEqual(under("/", "/sources", "/consumers", "/wakes", "/trace?q"));
  expect([...actions.keys()]).toEqual(
    under(
      "/sync",
      "/wakes/ack",
      "/wakes/retry",
      "/wakes/stop",
      "/wakes/release",
      "/wakes/retry-all",
      "/sign-out",
    ),
  );

  const signOut = `${BASE}/sign-out`;
  for (const [action, fields] of actions) {
    if (action === signOut) continue;
    const { status, headers } = await send(action, fields);
    expect({ action, status }).toEqual({ action, status: 303 });
    await open(headers.location);
  }
  const left = await send(signOut, actions.get(signOut));
  expect((await send(left.headers.location)).status).toBe(401);
  expect(site.logger.lines.filter((line) => line.includes("the page failed"))).toEqual([]);
});

describe.skipIf(!chromiumPath)("in Chromium, behind TLS and under a base path", () => {
  test("a user signs in, sees records arrive, syncs and signs out", async () => {
    const { port, receive } = await deployed(engines.at(-1));
    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, troubles } = await visit(browser, `https://127.0.0.1:${port}${BASE}`, {
      ignoreHTTPSErrors: true,
      viewport: { width: 320, height: 640 },
    });
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await page.getByText("Nothing here yet").waitFor();
    await receive("Through the proxy");
    await page.getByText("Through the proxy").waitFor();

    await page.getByRole("link", { name: "Sources" }).first().click();
    await page.locator("#source-linear").getByRole("button", { name: "Sync now" }).click();
    await page.getByText("Synced linear").waitFor();
    await page.waitForLoadState();
    expect(await page.context().cookies()).toMatchObject([{ secure: true, path: BASE }]);

    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Token").waitFor();
    expect(await page.context().cookies()).toEqual([]);
    await page.goBack();
    await page.getByLabel("Token").waitFor();
    expect(troubles.filter((trouble) => !trouble.includes("401"))).toEqual([]);
  });
});
