import { listen } from "@linear-inbox/host";
import { expect, onTestFinished, test } from "vitest";
import { newSandbox, type Running } from "../../../test/support/command.js";
import { newInstallation } from "./harness.js";

/** The address that the command announced for the nth time. */
async function pageOf(running: Running, nth = 0): Promise<string> {
  const urls = () => running.stdout.match(/(?<=The page is at )http:\/\/127\.0\.0\.1:\d+/g) ?? [];
  await expect.poll(() => urls()[nth]).toBeDefined();
  return urls()[nth];
}

const textAt = async (url: string): Promise<string> => (await fetch(url)).text();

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
  expect((await fetch(url)).status).toBe(200);

  reconfigure({ port: 0, token: "a-token-for-tests-only" });
  const guarded = await pageOf(run, 1);
  expect((await fetch(guarded)).status).toBe(401);

  reconfigure();
  await expect.poll(() => fetch(guarded).catch(() => "closed")).toBe("closed");
  expect((await run.stop()).code).toBe(0);
});

test("demo --web has a history, failures and wakes, and goes on until it is stopped", async () => {
  const demo = newSandbox().start("demo --web --port 0");
  const url = await pageOf(demo);
  expect(await textAt(url)).toMatch(/value="DES".*value="ENG".*value="OPS".*<table>/s);
  expect(await textAt(`${url}/sources`)).toContain("rate-limited");
  expect(await textAt(`${url}/consumers`)).toMatch(/Uncertain.*Consumed/s);
  expect(await demo.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
});
