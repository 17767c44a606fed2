import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

async function setUp(rest = {}) {
  const simulator = await newSimulator();
  const sandbox = newSandbox();
  const consumers = { coder: { wake: { exec: ["touch", "woken"] } } };
  sandbox.configure(simulator, {}, { database: "./inbox.db", consumers, ...rest });
  const temporary = join(sandbox.folder, "tmp");
  mkdirSync(temporary);
  Object.assign(sandbox.env, { LINEAR_TEST_KEY: simulator.teammateKey, TMPDIR: temporary });
  const files = () => readdirSync(sandbox.folder, { recursive: true }).sort();
  return { ...sandbox, simulator, files };
}

test("a run reports each assumption with its delay, holds nothing of the workspace, and leaves no file", async () => {
  const { run, simulator, files } = await setUp();
  const { code, json, stdout, stderr } = await run("selftest --team ENG --yes --json");
  expect({ code, ok: json.ok }).toEqual({ code: 0, ok: true });
  expect(stderr.trim().split("\n")).toEqual(
    json.findings.map(() => expect.stringMatching(/^\[OK\] .+ \(\d+ ms\)$/)),
  );
  expect(json.findings).toContainEqual({
    check: "assigned",
    level: "ok",
    message: "An assignment notifies",
    delayMs: expect.any(Number),
  });
  expect(stdout + stderr).not.toMatch(
    /ENG|Engineering|Agent|Test Teammate|self-test|lin_api|http|@|[0-9a-f]{8}-/,
  );
  for (const { body } of simulator.comments) expect(stdout + stderr).not.toContain(body);
  expect(files()).toEqual(["config.yaml", "tmp"]);
});

test("Ctrl-C during a wait archives the issue, and exits with 1", async () => {
  const { start, simulator, files } = await setUp();
  simulator.onRequest(() => {
    for (const row of simulator.notifications) row.visibleAt = Infinity;
  });
  const running = start("selftest --team ENG --yes");
  await expect.poll(() => simulator.notifications.length).toBeGreaterThan(0);
  const { code, stdout } = await running.stop("SIGINT");
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /\[ERR\] Every check has run: the run was stopped.*\n\[OK\] The test's issue is archived/,
  );
  expect(simulator.notifications[0]?.issue?.archivedAt).toEqual(expect.any(Number));
  expect(files()).toEqual(["config.yaml", "tmp"]);
});

test.each([
  ["without --yes", "--team ENG", (sim) => sim.teammateKey, 2, /it would:\n {2}- make one issue.*--yes/s],
  ["with no teammate", "--team ENG --yes", () => undefined, 2, /LINEAR_TEST_KEY is not set/],
  [
    "with the same user",
    "--team ENG --yes",
    (sim) => sim.addKey(sim.viewer),
    2,
    /LINEAR_TEST_KEY belongs to the same user/,
  ],
  [
    "with a refused key",
    "--team ENG --yes",
    () => "lin_api_0123456789",
    1,
    /LINEAR_TEST_KEY: Linear refused/,
  ],
  [
    "with an unknown team",
    "--team OPS --yes",
    (sim) => sim.teammateKey,
    2,
    /no team with the key "OPS".*sees: ENG/s,
  ],
])("%s it says why, and writes nothing", async (_, args, keyOf, code, why) => {
  const { run, simulator } = await setUp();
  const result = await run(`selftest ${args}`, { env: { LINEAR_TEST_KEY: keyOf(simulator) } });
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(why) });
  expect(simulator.requests.filter(({ query }) => query.startsWith("mutation"))).toEqual([]);
});

test("sync loads neither the self-test nor the simulator", async () => {
  const { run, folder } = await setUp();
  const coverage = join(folder, "coverage");
  expect((await run("sync", { env: { NODE_V8_COVERAGE: coverage } })).code).toBe(0);
  const urls = readdirSync(coverage).flatMap((name) =>
    JSON.parse(readFileSync(join(coverage, name), "utf8")).result.map(({ url }) => url),
  );
  const loaded = urls
    .filter((url) => url.includes("/dist/bin/"))
    .map((url) => readFileSync(new URL(url), "utf8"))
    .join();
  const marks = ["query NotificationIds", "SelftestCreate", "linear-inbox-selftest-", "The simulator failed"];
  expect(marks.filter((mark) => loaded.includes(mark))).toEqual(["query NotificationIds"]);
});
