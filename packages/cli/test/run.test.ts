import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newInstallation } from "./harness.js";

test.each(["SIGINT", "SIGTERM"])("run polls on its schedule and stops cleanly on %s", async (signal) => {
  const { start, simulator, inbox } = await newInstallation({ schedule: "100ms" });
  const running = start("run --json");
  await expect.poll(() => running.stderr).toContain("0 stored");
  simulator.assign();
  await expect.poll(() => running.stderr).toContain("1 stored");
  const { code, json } = await running.stop(signal);
  expect(code).toBe(0);
  expect(json).toMatchObject({ stored: 1 });
  expect((await inbox.status()).sources).toMatchObject([{ running: false, failures: 0 }]);
});

test("run stops cleanly while Linear does not answer", async () => {
  const { start, simulator, inbox } = await newInstallation({ timeout: "1h" });
  simulator.fail("hang");
  const before = simulator.requests.length;
  const running = start("run");
  await expect.poll(() => simulator.requests.length).toBeGreaterThan(before);
  expect(await running.stop()).toMatchObject({ code: 0, stdout: expect.stringContaining("Stopped.") });
  expect((await inbox.status()).sources).toMatchObject([{ running: false, failures: 0 }]);
});

test("run reloads on SIGHUP and on a change, and goes on polling through a bad config", async () => {
  const { start, simulator, write, configure, unread } = await newInstallation({ schedule: "100ms" });
  const running = start("run");
  await expect.poll(() => running.stdout).toContain("0 stored");
  running.child.kill("SIGHUP");
  await expect.poll(() => running.stderr).toContain("reloaded the config");

  configure(simulator, { shedule: "1h" });
  await expect
    .poll(() => running.stderr)
    .toMatch(/old one stays in force.*sync\.linear\.shedule.*Did you mean/s);
  simulator.assign();
  await expect.poll(() => unread()).toBe(1);

  configure(simulator);
  write("config.local.yaml", { sync: { "linear:work": { enabled: true, api_url: simulator.url } } });
  await expect.poll(() => running.stdout).toContain("linear:work: baseline");
  expect((await running.stop()).code).toBe(0);
});

test("run waits with its source off, and starts it when the config enables it", async () => {
  const { start, simulator, configure } = await newInstallation({ enabled: false });
  const running = start("run");
  await expect.poll(() => running.stderr).toContain("no source is enabled");
  configure(simulator);
  await expect.poll(() => running.stdout).toContain("linear: 0 fetched");
  expect((await running.stop()).code).toBe(0);
});

test("run exits 2 if it has no key", async () => {
  expect(await newSandbox().run("run")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("LINEAR_API_KEY"),
  });
});
