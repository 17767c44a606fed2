import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

test("--require-database refuses an inbox that is missing or was never polled, and asks Linear nothing", async () => {
  const [simulator, { run, configure, folder }] = [await newSimulator(), newSandbox()];
  configure(simulator);
  const refused = { code: 1, json: { error: { code: "storage", fix: expect.stringContaining("--since") } } };
  expect(await run("sync --require-database --json")).toMatchObject(refused);
  expect(existsSync(join(folder, "inbox.db"))).toBe(false);
  await run("status");
  expect(await run("sync --require-database --json")).toMatchObject(refused);
  expect(simulator.requests).toEqual([]);
  await run("sync");
  expect((await run("sync --require-database --json")).json.runs).toMatchObject([{ outcome: "ok" }]);
  rmSync(join(folder, "inbox.db"));
  expect((await run("sync --require-database")).code).toBe(1);
});

test("a consumer that is added after records are stored is told once how to get them", async () => {
  const [simulator, { run, configure }] = [await newSimulator(), newSandbox()];
  configure(simulator, {}, { consumers: { first: {} } });
  expect((await run("sync")).stderr).not.toContain("seek");
  simulator.assign();
  await run("sync");
  configure(simulator, {}, { consumers: { first: {}, second: {} } });
  expect((await run("read --consumer second")).stderr).toContain("consumers seek second earliest");
  expect((await run("read --consumer second")).stderr).toBe("");
  expect((await run("consumers add third")).stderr).toContain("consumers seek third earliest");
  expect((await run("consumers add fourth --from earliest")).stderr).toBe("");
});
