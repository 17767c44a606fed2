import { expect, test } from "vitest";
import { wakeSandbox } from "./wake-sandbox.js";

test("reply refuses input that never ends", async () => {
  const { say, run, start, simulator } = await wakeSandbox({});
  say("Any news?");
  await run("sync");
  const { child, finished } = start("reply 1 - --json");
  child.stdin.on("error", () => {}).write("y\n".repeat(30_000));
  const { code, json } = await finished;
  expect([code, json.error.message]).toEqual([2, expect.stringContaining("50000")]);
  expect(simulator.comments).toHaveLength(1);
});
