import { expect, test } from "vitest";
import { createSimulator, type SimulatorOptions } from "../src/index.js";

function install(options: SimulatorOptions = {}) {
  const sim = createSimulator(options);
  const app = sim.oauth.addApp();
  const url = new URL("/oauth/token", sim.url);
  const form = { grant_type: "client_credentials", client_id: app.clientId, client_secret: app.clientSecret };
  async function ask(changes: Record<string, string> = {}) {
    const body = new URLSearchParams({ ...form, scope: "read,write", ...changes });
    const response = await sim.fetch(url, { method: "POST", body });
    return { status: response.status, ...JSON.parse(await response.text()) };
  }
  const query = (token: string) =>
    sim.fetch(sim.url, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ query: "{ viewer { id } }" }),
    });
  const statuses = () => Promise.all(app.tokens.map(async (token) => (await query(token)).status));
  return { sim, app, url, form, ask, query, statuses };
}

test("a token is the app user's, has an app's quota, and lasts 30 days", async () => {
  const { sim, app, ask, query, statuses } = install();
  const { access_token, ...rest } = await ask();
  expect(rest).toEqual({ status: 200, token_type: "Bearer", expires_in: 2_592_000, scope: "read write" });
  const response = await query(access_token);
  expect(await response.json()).toEqual({ data: { viewer: { id: app.user.id } } });
  expect(response.headers.get("x-ratelimit-requests-limit")).toBe("5000");
  sim.advance(2_592_000_000);
  expect(await statuses()).toEqual([401]);
});

test.each([
  [true, "read,write", [401, 200]],
  [false, "write,read,read", [200, 200]],
  [false, "read", [401, 200]],
])("with newTokenEndsLast %s, a second token for %s leaves %j", async (newTokenEndsLast, scope, expected) => {
  const { ask, statuses } = install({ newTokenEndsLast });
  await ask();
  await ask({ scope });
  expect(await statuses()).toEqual(expected);
});

test.each([
  [{ client_secret: "wrong" }, 401, "invalid_client"],
  [{ client_id: "wrong" }, 401, "invalid_client"],
  [{ grant_type: "password" }, 400, "unsupported_grant_type"],
  [{ scope: "" }, 400, "invalid_scope"],
  [{ scope: "read write" }, 400, "invalid_scope"],
])("%j is refused, and ends no token", async (changes, status, error) => {
  const { ask, statuses } = install();
  await ask();
  expect(await ask(changes)).toMatchObject({ status, error });
  expect(await statuses()).toEqual([200]);
});

test("a body that is not a form is refused", async () => {
  const { sim, url, form } = install();
  const response = await sim.fetch(url, { method: "POST", body: JSON.stringify({ ...form, scope: "read" }) });
  expect(await response.json()).toMatchObject({ error: "invalid_request" });
});

test("a lost response has still ended the last token", async () => {
  const { sim, ask, statuses } = install({ newTokenEndsLast: true });
  await ask();
  sim.oauth.fail("lost-response");
  await expect(ask()).rejects.toThrow("fetch failed");
  expect(await statuses()).toEqual([401, 200]);
});
