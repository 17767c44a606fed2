import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newCertificate, newProxy, serve } from "../../../test/support/http-proxy.js";
import { newSimulator } from "../../../test/support/simulator.js";

const PASSWORD = "hunter/two@proxy";
const secret = `whsec_${btoa("a secret of thirty-two bytes....")}`;

/** No name resolves in the command, so only the proxy can reach a server. */
const NO_DNS = `require("node:dns").lookup = (name, ...rest) =>
  process.nextTick(rest.at(-1), Object.assign(new Error("no name resolves"), { code: "ENOTFOUND" }));`;

async function behindProxy() {
  const sandbox = newSandbox();
  const [simulator, proxy] = await Promise.all([newSimulator(), newProxy(`me:${PASSWORD}`)]);
  const { file, secure } = newCertificate();
  const linear = `linear.test:${await secure(Number(new URL(simulator.url).port))}`;
  const login = `me:${encodeURIComponent(PASSWORD)}`;
  Object.assign(sandbox.env, {
    NODE_OPTIONS: `--require ${sandbox.write("no-dns.cjs", NO_DNS)}`,
    NODE_EXTRA_CA_CERTS: file,
    HTTPS_PROXY: `http://${login}@${proxy.host}`,
  });
  const configure = (keys = {}, rest = {}) =>
    sandbox.configure(simulator, { api_url: `https://${linear}/graphql`, ...keys }, rest);
  configure();
  return { ...sandbox, configure, simulator, proxy, secure, linear, login };
}

test("polls, the socket, wakes and replies all go through the proxy", async () => {
  const { configure, start, env, simulator, proxy, secure, linear, login } = await behindProxy();
  const hosts: unknown[] = [];
  const { port } = await serve(
    createServer(({ headers }, response) => {
      hosts.push(headers.host);
      response.writeHead(201).end(JSON.stringify({ reply: `Done, with ${PASSWORD}` }));
    }),
  );
  const [plain, tls] = [`agent.test:${port}`, `agent.test:${await secure(port)}`];
  env.http_proxy = `https://${login}@127.0.0.1:${await secure(proxy.port)}`;
  const wake = (url: string, feedback: string[] = []) => ({
    wake: { http: { url, secret }, coalesce: "0s", feedback },
  });
  const consumers = { plain: wake(`http://${plain}/`), tls: wake(`https://${tls}/`, ["reply"]) };
  configure({ live: true, schedule: "1h" }, { consumers });
  const daemon = start("run");
  await expect.poll(() => daemon.stderr).toContain("the live socket is connected");
  await expect.poll(() => daemon.stdout).toContain("baseline");
  simulator.assign();
  await expect.poll(() => simulator.comments.map(({ body }) => body)).toContain("Done, with [secret]");
  await expect.poll(() => hosts.toSorted()).toEqual([plain, tls].sort());
  expect(new Set(proxy.tunnels)).toEqual(new Set([linear, plain, tls]));
  expect((await daemon.stop()).code).toBe(0);
});

test("a refused password is named by sync, status and doctor, is tried once, and is shown nowhere", async () => {
  const { run, env, folder, proxy } = await behindProxy();
  env.HTTPS_PROXY = `http://me:wrong-password@${proxy.host}`;
  const results = [await run("sync"), await run("status")];
  expect(proxy.tunnels).toHaveLength(1);
  results.push(await run("doctor"));
  expect(results.map(({ code }) => code)).toEqual([1, 0, 1]);
  const texts = results.map(({ stdout, stderr }) => stdout + stderr);
  for (const text of texts) {
    expect(text).toContain(
      `The proxy http://${proxy.host} (HTTPS_PROXY) refused the user and password (HTTP 407)`,
    );
    expect(text).toContain("Set HTTPS_PROXY to");
  }
  const stored = readdirSync(folder).filter((name) => /^inbox\.db(-wal)?$/.test(name));
  texts.push(...stored.map((name) => readFileSync(join(folder, name), "latin1")));
  expect(texts.join()).not.toContain("wrong-password");
});

test("a malformed variable or an untrusted certificate is an error in doctor", async () => {
  const { run } = await behindProxy();
  const malformed = await run("doctor", { env: { HTTPS_PROXY: "http://me:pass/word@proxy.test:3128" } });
  expect(malformed.stdout).toMatch(/^\[ERR\] HTTPS_PROXY is not a proxy's URL\. Fix: .*percent-encoded/m);
  expect(malformed.stdout).not.toContain("pass/word");
  const untrusted = await run("doctor", { env: { NODE_EXTRA_CA_CERTS: undefined } });
  expect(untrusted.stdout).toMatch(/^\[ERR\] The proxy .*_SELF_SIGNED/m);
  expect(untrusted.stdout).toContain("NODE_EXTRA_CA_CERTS");
});

test("with the proxy down, a wake is unavailable and its record waits", async () => {
  const { run, configure, env, simulator, proxy } = await behindProxy();
  proxy.close();
  env.HTTP_PROXY = proxy.host;
  const consumers = { coder: { wake: { http: { url: "http://agent.test/", secret } } } };
  configure({ api_url: simulator.url }, { consumers });
  await run("sync");
  simulator.comment();
  const error = expect.stringContaining(`${proxy.host} (HTTP_PROXY) cannot be reached: ECONNREFUSED`);
  expect((await run("sync --json")).json.wakes).toMatchObject([{ state: "unavailable", error }]);
  expect((await run("status")).stdout).toEqual(error);
});

test("a token is asked for through the proxy", async () => {
  const { run, configure, env, simulator, proxy, linear } = await behindProxy();
  const app = simulator.oauth.addApp(simulator.viewer);
  const oauth = {
    client_id: app.clientId,
    client_secret: app.clientSecret,
    token_url: `https://${linear}/oauth/token`,
  };
  configure({ api_url: simulator.url, oauth });
  delete env.LINEAR_API_KEY;
  expect(await run("sync")).toMatchObject({ code: 0 });
  expect([proxy.tunnels, app.tokens.length]).toEqual([[linear], 1]);
});
