import { expect, test } from "vitest";
import { logging, wakeSandbox } from "./wake-sandbox.js";

test("an error of many lines breaks up neither status nor the list of wakes", async () => {
  const { say, run } = await wakeSandbox({ coder: { wake: logging("seq 1000 1080 >&2; exit 75") } });
  say("Hello");
  await run("sync");
  const [status, list] = await Promise.all([run("status"), run("wakes")]);
  expect.soft(status.stdout).toMatch(/unavailable since .*1079 1080\)\. Fix: /);
  expect.soft(list.stdout).toMatch(/exit 75: .{0,90}1080$/m);
});
