import { serveWeb, webHandler } from "@linear-inbox/web";
import { expect, test } from "vitest";
import { newSite, TOKEN } from "./harness.js";

const BEARER = { authorization: `Bearer ${TOKEN}` };

test("a foreign Host is refused everywhere, and an allowed one is not", async () => {
  const { get } = await newSite({ token: TOKEN, allowedHosts: ["Inbox.example"] });
  const status = async (host: string, path = "/") => (await get(path, { ...BEARER, host })).status;
  for (const path of ["/", "/healthz", "/metrics", "/missing"])
    expect(await status("other.example", path)).toBe(403);
  for (const host of ["localhost.other.example", "127.0.0.1.other.example"])
    expect(await status(host)).toBe(403);
  for (const host of ["localhost:9", "[::1]:9", "inbox.example:443"]) expect(await status(host)).toBe(200);
});

test("every answer carries the policy, and no page has inline script or style", async () => {
  const { get, receive } = await newSite();
  await receive("| a |\n|--:|\n| 1 |");
  for (const path of ["/", "/sources", "/consumers", "/trace", "/missing"]) {
    const { headers, text } = await get(path);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self'; style-src 'self'/,
    );
    expect(headers["cache-control"]).toBe("no-store");
    expect(text).not.toMatch(/<style|\sstyle=|\son\w+=|<script(?![^>]* src=)/);
  }
});

test("an action must be a small POST from the page itself", async () => {
  const { get, post, simulator, url } = await newSite();
  const before = simulator.requests.length;
  const foreign = [
    {},
    { origin: "null" },
    { origin: "http://other.example" },
    { origin: "http://127.0.0.1:9" },
    { origin: url, "sec-fetch-site": "same-site" },
  ];
  for (const headers of foreign) expect((await post("/sync", {}, headers)).status).toBe(403);
  expect((await get("/sync")).status).toBe(404);
  const large = { source: "linear", padding: "x".repeat(9000) };
  expect((await post("/sync", large)).status).toBe(413);
  expect((await post("/sync", large, { origin: url, "transfer-encoding": "chunked" })).status).toBe(413);
  expect(simulator.requests).toHaveLength(before);
  expect((await post("/sync")).status).toBe(303);
  expect(simulator.requests).toHaveLength(before + 1);
});

test("another site's link cannot make a trace ask Linear", async () => {
  const { get, simulator, url } = await newSite();
  const { identifier } = simulator.addIssue();
  const before = simulator.requests.length;
  for (const headers of [{ "sec-fetch-site": "cross-site" }, { referer: "http://other.example/" }, {}]) {
    expect((await get(`/trace?q=${identifier}`, headers)).text).toContain("Press Trace to go on");
  }
  expect(simulator.requests).toHaveLength(before);
  expect((await get(`/trace?q=${identifier}`, { referer: `${url}/trace` })).text).toContain(
    'class="verdict"',
  );
  expect(simulator.requests.length).toBeGreaterThan(before);
});

test("with a token, only a Bearer header or a session gets in, and the token is never shown", async () => {
  const { get, post, receive, logger } = await newSite({ token: TOKEN });
  await receive("a private remark");
  const signedIn = await post("/sign-in", { token: TOKEN, next: "/sources" });
  expect(signedIn.headers.location).toBe("/sources");
  const [setCookie] = signedIn.headers["set-cookie"];
  expect(setCookie).toMatch(/HttpOnly; SameSite=Lax/);
  const [cookie] = setCookie.split(";");

  const refused = [
    ...(await Promise.all(
      ["/", "/sources", "/consumers", "/trace?q=1", "/metrics"].map((path) => get(path)),
    )),
    await get(`/?token=${TOKEN}`),
    await get("/", { authorization: `Bearer ${TOKEN}x` }),
    await get("/", { cookie: cookie.replace("=", "=9") }),
    await post("/sync"),
    await post("/sign-in", { token: `${TOKEN}x` }),
  ];
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 401));
  expect(JSON.stringify(refused)).not.toMatch(/private remark|set-cookie/);
  const admitted = [await get("/", { cookie }), await get("/", BEARER)];
  for (const { text } of admitted) expect(text).toContain("a private remark");
  expect((await post("/sync", {}, BEARER)).status).toBe(303);
  expect(JSON.stringify([signedIn, refused, admitted, logger.lines])).not.toContain(TOKEN);
  expect(JSON.parse((await get("/healthz")).text)).toEqual({ status: "ok" });
});

test("signing in leads nowhere but to the page", async () => {
  const { post } = await newSite({ token: TOKEN });
  for (const next of ["//other.example", "https://other.example/", "/\\other.example"]) {
    expect((await post("/sign-in", { token: TOKEN, next })).headers.location).toBe("/");
  }
});

test("signing in returns to the page that was asked for, or that the action was on", async () => {
  const { get, post, url } = await newSite({ token: TOKEN });
  const nextOf = ({ text }) => /name="next" value="([^"]*)"/.exec(text)[1];
  expect(nextOf(await get("/wakes/w_1?a=b"))).toBe("/wakes/w_1?a=b");
  expect(nextOf(await post("/sync", {}, { origin: url, referer: `${url}/sources` }))).toBe("/sources");
  expect(nextOf(await post("/sync"))).toBe("/");
});

test("signing out ends that session, also for a copy of its cookie, and no other", async () => {
  const { get, post, url } = await newSite({ token: TOKEN });
  const signIn = async () =>
    (await post("/sign-in", { token: TOKEN })).headers["set-cookie"][0].split(";")[0];
  const [cookie, other] = [await signIn(), await signIn()];
  expect((await post("/sign-out", {}, { cookie, origin: "http://other.example" })).status).toBe(403);
  expect((await get("/", { cookie })).text).toContain("Sign out");

  const { headers } = await post("/sign-out", {}, { cookie, origin: url });
  expect(headers["set-cookie"][0]).toMatch(/^linear-inbox-\d+=; Max-Age=0/);
  expect([(await get("/", { cookie })).status, (await get("/", { cookie: other })).status]).toEqual([
    401, 200,
  ]);
  expect((await (await newSite()).get("/")).text).not.toContain("Sign out");
});

test("anything beyond loopback needs a long token", async () => {
  const { inbox } = await newSite();
  await expect(serveWeb(inbox, { host: "0.0.0.0", port: 0 })).rejects.toThrow("needs a token");
  expect(() => webHandler(inbox, { allowedHosts: ["inbox.example"] })).toThrow("needs a token");
  expect(() => webHandler(inbox, { token: "" })).toThrow("shorter than 16");
  expect(() => webHandler(inbox, { token: TOKEN, allowedHosts: ["https://a.example"] })).toThrow(
    "not a host",
  );
  const guarded = webHandler(inbox, { allowedHosts: ["inbox.example"], token: false });
  expect((await guarded(new Request("http://inbox.example/"))).status).toBe(200);
});

test.for([
  ["a huge text", "word ".repeat(20_000)],
  ["deep quotes", `${">".repeat(3000)} word`],
  ["a wide table", `${"|a".repeat(500)}\n${"|-".repeat(500)}\n${"word\n".repeat(300)}`],
  ["a multiplied link", `[a]: https://example.com/${"x".repeat(1900)}\n\nword ${"[a] ".repeat(500)}`],
])("%s is shown at a bounded size", async ([, body]) => {
  const { get, receive } = await newSite();
  await receive(body);
  const { text } = await get("/");
  expect(text).toMatch(/class="text[^>]*>.*word/s);
  expect(text.length).toBeLessThan(25_000);
});
