import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { logging } from "./wake-sandbox.js";

test("with a receiver, the baseline points to --assigned and not to an import, and that wakes it once", async () => {
  const [simulator, { run, configure }] = [await newSimulator(), newSandbox()];
  configure(simulator, {}, { consumers: { coder: { wake: logging() } } });
  simulator.assign();
  const { stdout } = await run("sync");
  expect(stdout).toMatch(/1 open issue is assigned.*sync linear --assigned/);
  expect(stdout).not.toContain("--since");
  expect((await run("sync --assigned")).stdout).toMatch(/1 assigned issue adopted.*consumed/s);
  expect((await run("sync --assigned --json")).json).toMatchObject({ runs: [{ adopted: 0 }], wakes: [] });
});
