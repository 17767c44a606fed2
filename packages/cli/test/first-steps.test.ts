import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

test("init writes a config with the source on, and a cron line that works with no PATH from anywhere", async () => {
  const [simulator, { run, spawn, write, folder }] = [await newSimulator(), newSandbox()];
  const { json } = await run(["init", "--json", "--config", "it's here/config.yaml"]);
  expect(json.config).toBe(join(folder, "it's here/config.yaml"));
  write("it's here/config.local.yaml", { sync: { linear: { api_url: simulator.url } } });
  const [, line] = json.cron.match(/^\*\/5 \* \* \* \* (.+)$/);
  const env = { PATH: "", LINEAR_API_KEY: simulator.apiKey };
  expect(await spawn("/bin/sh", ["-c", line], { cwd: "/", env }).finished).toMatchObject({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect((await run(["runs", "--json", "--config", json.config])).json.runs).toMatchObject([
    { outcome: "baseline" },
  ]);
});

test("init replaces a config only with --force, and never writes the key", async () => {
  const { run, write, env } = newSandbox();
  const config = write("config.yaml", "# mine\n");
  env.LINEAR_API_KEY = "lin_api_secret";
  expect(await run("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect(readFileSync(config, "utf8")).toBe("# mine\n");
  const { stdout } = await run(["init", "--force", "--config", config]);
  expect(stdout).toContain(`linear-inbox doctor --config ${config}`);
  const pages = readFileSync(config, "utf8").match(/[^ (]+\.md\b/g);
  expect(pages.filter((page) => !isAbsolute(page))).toEqual([]);
  expect(readFileSync(config, "utf8")).toContain("api_key: ${LINEAR_API_KEY}");
  expect(readFileSync(config, "utf8")).not.toContain("max_gap");
  expect(stdout).not.toContain("lin_api_secret");
});

test("init points the editor at the installed JSON Schema", async () => {
  const { json } = await newSandbox().run("init --json");
  const [, url] = /^# yaml-language-server: \$schema=(.+)\n/.exec(readFileSync(json.config, "utf8")) ?? [];
  expect(JSON.parse(readFileSync(new URL(url), "utf8"))).toMatchObject({ title: "linear-inbox config" });
});

test("demo ends by itself, says how to use a real key, and leaves nothing behind", async () => {
  const { run, folder, write } = newSandbox();
  write("config.yaml", "not: [even yaml");
  const TMPDIR = join(folder, "tmp");
  mkdirSync(TMPDIR);
  const [plain, { json }] = await Promise.all(
    ["demo", "demo --json"].map((args) => run(args, { env: { TMPDIR } })),
  );
  expect(plain.code).toBe(0);
  expect(plain.stdout).toMatch(
    /Assigned to you.*by include_bots.*mentioned you.*failed \(api\).*Safari.*LINEAR_API_KEY/s,
  );
  const turns = plain.stdout.match(/ENG-\d, turn \d: (starts|resumes|is \w+)|the agent works on/g) ?? [];
  expect([...turns.slice(0, 2).sort(), ...turns.slice(2)]).toEqual([
    "ENG-1, turn 1: starts",
    "ENG-2, turn 1: starts",
    "the agent works on",
    "ENG-1, turn 1: is told",
    "ENG-1, turn 1: resumes",
    "ENG-1, turn 1: is done",
    "ENG-2, turn 1: is told",
  ]);
  const worked = json.wakes.filter(({ consumer }) => consumer === "coder");
  expect(worked.map(({ issue, state, resuming }) => `${issue} ${resuming ?? state}`).sort()).toEqual([
    "ENG-1 consumed",
    "ENG-1 interrupted",
    "ENG-2 stopped",
  ]);
  // The assignment and the correction, without the chat.
  expect(worked.find(({ state }) => state === "consumed").seqs).toHaveLength(2);
  expect(json.records.slice(0, 3).map(({ event }) => event)).toEqual(["assigned", "mentioned", "commented"]);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["config.yaml", "tmp"]);
});

test("init keeps the inbox that was used with no config, where a reply may begin with a dash", async () => {
  const [simulator, { run, env, folder }] = [await newSimulator(), newSandbox()];
  Object.assign(env, { LINEAR_API_KEY: simulator.apiKey, LINEAR_API_URL: simulator.url });
  simulator.comment({ body: "Hello" });
  await run("sync --since 1h");
  expect((await run("init")).stdout).toContain("you have been using");
  expect(readFileSync(join(folder, "config.yaml"), "utf8")).not.toContain("./inbox.db");
  const [reply, stranger] = await Promise.all([
    run(["reply", "1", "-Very good", "--json"]),
    run("mcp-config json --consumer nope"),
  ]);
  expect(reply.json).toMatchObject({ created: true });
  expect(stranger.code).toBe(2);
});
