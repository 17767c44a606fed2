import { readFileSync, statSync } from "node:fs";
import { listen } from "@linear-inbox/host";
import { expect, onTestFinished, test } from "vitest";
import { newSandbox, type Running } from "../../../test/support/command.js";
import { newInstallation } from "./harness.js";

const cookies = new Map<string, string>();

/** The address that the command announced for the nth time, with its link followed. */
async function pageOf(running: Running, nth = 0): Promise<string> {
  const links = () => running.stdout.match(/(?<=The page is at )http:[^\s,]+/g) ?? [];
  await expect.poll(() => links()[nth]).toBeDefined();
  const { origin } = new URL(links()[nth]);
  const response = await fetch(links()[nth], { redirect: "manual" });
  cookies.set(origin, response.headers.get("set-cookie")?.split(";")[0] ?? "");
  return origin;
}

const signedIn = (url: string, cookie = cookies.get(new URL(url).origin)) =>
  fetch(url, { headers: { cookie } });
const textAt = async (url: string): Promise<string> => (await signedIn(url)).text();

test("with no token set, only the printed link or the token that it keeps opens the page", async () => {
  const { start, receive, location } = await newInstallation();
  await receive("Hello from Linear");
  const web = start("web --port 0");
  const url = await pageOf(web);
  const statusAt = async (path: string, init?: RequestInit) => (await fetch(url + path, init)).status;
  for (const path of ["/", "/wakes", "/trace?q=ENG-1", "/sign-in?key=guess"])
    expect(await statusAt(path)).toBe(401);
  expect(await statusAt("/wakes/stop", { method: "POST", headers: { origin: url } })).toBe(401);
  expect(await (await fetch(`${url}/healthz`)).json()).toMatchObject({ sources: [{ name: "linear" }] });
  expect(await statusAt("/metrics")).toBe(200);

  const file = `${location}-web-token`;
  const token = readFileSync(file, "utf8").trim();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await statusAt("/", { headers: { authorization: `Bearer ${token}` } })).toBe(200);
  const cookie = cookies.get(url);
  expect(JSON.stringify(await web.stop())).not.toContain(token);

  await pageOf(start(`web --port ${new URL(url).port}`));
  expect((await signedIn(url, cookie)).status).toBe(200);
});

test("web serves the inbox without polling, and refuses to be public without a token", async () => {
  const { start, run, receive, simulator } = await newInstallation();
  await receive("Hello from Linear");
  const requests = simulator.requests.length;
  const web = start("web --port 0");
  const open = run("web --port 0 --host 0.0.0.0");
  const url = await pageOf(web);
  expect(await textAt(url)).toContain("Hello from Linear");
  expect(await textAt(`${url}/sources`)).toContain("Not scheduled here");
  expect(await textAt(`${url}/metrics`)).toContain("linear_inbox_last_seq 1");
  expect(simulator.requests).toHaveLength(requests);
  expect(await open).toMatchObject({ code: 2, stderr: expect.stringContaining("needs a token") });
  expect((await web.stop()).code).toBe(0);
});

test("run polls though the port is taken, and its page follows reloads", async () => {
  const rival = await listen(async () => new Response(), "127.0.0.1", 0);
  onTestFinished(rival.close);
  const { start, simulator, configure, unread } = await newInstallation(
    { schedule: "1h" },
    { web: { port: Number(new URL(rival.url).port) } },
  );
  const reconfigure = (web?: object) => configure(simulator, { schedule: "1h" }, { web });
  simulator.assign();
  const run = start("run");
  await expect.poll(() => run.stderr).toContain("the page is not served");
  await expect.poll(() => unread()).toBe(1);

  reconfigure({ port: 0 });
  const url = await pageOf(run);
  await expect.poll(() => textAt(`${url}/sources`)).toMatch(/Next run<\/dt><dd><time [^>]*>in /);

  reconfigure({ port: 0, token: "short" });
  await expect.poll(() => run.stderr).toMatch(/not reloaded.*web\.token: is shorter/);
  expect((await signedIn(url)).status).toBe(200);

  reconfigure({ port: 0, token: "a-token-for-tests-only" });
  const guarded = await pageOf(run, 1);
  expect((await fetch(guarded)).status).toBe(401);

  reconfigure();
  await expect.poll(() => fetch(guarded).catch(() => "closed")).toBe("closed");
  expect((await run.stop()).code).toBe(0);
});

const NO_KEY = { env: { LINEAR_API_KEY: undefined } };

test("web and status without the key report the run beside them, its refused key and its death", async () => {
  const { start, run, simulator, inbox } = await newInstallation({ schedule: "1h" });
  const [poller, web] = [start("run"), start("web --port 0", NO_KEY)];
  const url = await pageOf(web);
  async function health() {
    const response = await fetch(`${url}/healthz`);
    return { code: response.status, ...(await response.json()) };
  }
  const status = async () => (await run("status", NO_KEY)).stdout;

  await expect.poll(() => textAt(`${url}/sources`)).toMatch(/Healthy.*Next run<\/dt><dd><time [^>]*>in /s);
  const page = await textAt(`${url}/sources`);
  expect(page).toMatch(/cannot sync: .*LINEAR_API_KEY/);
  expect(page).not.toMatch(/Cannot run|<button>Sync now|class="pill/);
  expect(await health()).toMatchObject({ code: 200, sources: [{ health: "healthy", polling: "scheduled" }] });
  expect(await textAt(`${url}/metrics`)).toMatch(/_up\S+ 1.*_scheduled\S+ 1.*_key_refused\S+ 0/s);
  expect(await status()).toMatch(/Source linear: healthy; schedule 1h\n.*\n {2}next run in /);
  // That another process has the key does not let this one run.
  expect(await run("run", NO_KEY)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("LINEAR_API_KEY"),
  });

  simulator.fail("wrong-key", { times: 2 });
  await inbox.sync();
  expect(await textAt(`${url}/sources`)).toContain("Key refused");
  expect(await textAt(url)).toContain("The last poll of linear failed: Linear refused the API key");
  await inbox.sync({ force: true });
  expect(await health()).toMatchObject({ code: 503, status: "failing", sources: [{ error: "auth" }] });
  expect(await textAt(`${url}/metrics`)).toMatch(/_up\S+ 0.*_key_refused\S+ 1/s);

  await inbox.sync({ force: true });
  await poller.stop("SIGKILL");
  expect(await health()).toMatchObject({ code: 503, status: "not-polling" });
  expect(await textAt(`${url}/sources`)).toMatch(/class="pill bad.*Polling stopped.*Next run<\/dt><dd>None/s);
  expect(await textAt(url)).toContain("Polling has stopped");
  expect(await textAt(`${url}/metrics`)).toMatch(/_up\S+ 0.*_scheduled\S+ 0/s);
  expect(await status()).toMatch(/Source linear: not polled.*Start `linear-inbox run` again/s);
});

test("web reloads its config, also one whose key it does not have, and gives the next step for each", async () => {
  const { start, write } = newSandbox();
  write("config.yaml", { sync: { linear: { enabled: false } } });
  const web = start("web --port 0");
  const url = await pageOf(web);
  expect(await textAt(url)).toContain("Every source is switched off");

  const sync = { linear: { enabled: true } };
  write("config.yaml", { sync });
  await expect.poll(() => textAt(url)).toMatch(/Nothing can be polled: .*Set LINEAR_API_KEY/);
  expect(await textAt(`${url}/sources`)).not.toContain("Sync now");
  expect((await fetch(`${url}/healthz`)).status).toBe(503);

  write("config.yaml", { sync, web: { token: "short" } });
  await expect.poll(() => web.stderr).toMatch(/not reloaded.*web\.token: is shorter/);
  write("config.yaml", { sync, web: { token: "a-token-for-tests-only" } });
  expect((await fetch(await pageOf(web, 1))).status).toBe(401);

  const reloads = () => web.stderr.match(/reloaded the config; no source runs here/g)?.length;
  const before = reloads();
  web.child.kill("SIGHUP");
  await expect.poll(reloads).toBe(before + 1);
  expect((await web.stop()).code).toBe(0);
});

test("demo --web has a history, failures and wakes, and goes on until it is stopped", async () => {
  const demo = newSandbox().start("demo --web --port 0");
  const url = await pageOf(demo);
  expect(await textAt(url)).toMatch(/value="DES".*value="ENG".*value="OPS".*<table>/s);
  expect(await textAt(`${url}/sources`)).toContain("rate-limited");
  expect(await textAt(`${url}/consumers`)).toMatch(/Uncertain.*Consumed/s);
  await expect
    .poll(() => textAt(`${url}/consumers`))
    .toMatch(/id="undecided".*id="held-.*id="paused-.*id="running-.*id="queued-/s);
  expect(await demo.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
});
