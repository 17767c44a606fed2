import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { wakeSandbox } from "./wake-sandbox.js";

const url = "https://mcp.linear.app/mcp";

test("each client's config names the key's variable", async () => {
  const simulator = await newSimulator();
  const { configure, run, env } = newSandbox();
  const config = configure(simulator, { api_key: "${WORK_KEY}" });
  env.WORK_KEY = simulator.apiKey;
  const [claude, json, codex] = await Promise.all([
    run("mcp-config claude --consumer inbox"),
    run("mcp-config json --no-sync"),
    run("mcp-config codex"),
  ]);
  const own = (...flags: string[]) => ({
    command: process.execPath,
    args: [COMMAND, "mcp", ...flags, "--config", config],
  });
  const linear = { type: "http", url, headers: { Authorization: "Bearer ${WORK_KEY}" } };
  const passed = { env: { WORK_KEY: "${WORK_KEY}" } };
  expect(claude.json).toEqual({
    mcpServers: {
      "linear-inbox": { ...own("--sync", "--channel", "nudge", "--consumer", "inbox"), ...passed },
      linear,
    },
  });
  expect(json.json).toEqual({
    mcpServers: { "linear-inbox": { ...own("--no-channel"), ...passed }, linear },
  });
  expect(parse(codex.stdout)).toEqual({
    mcp_servers: {
      "linear-inbox": { ...own("--sync", "--no-channel"), env_vars: ["WORK_KEY"], tool_timeout_sec: 3660 },
      linear: { url, bearer_token_env_var: "WORK_KEY" },
    },
  });
});

test("for an unattended Codex, each tool that writes is approved and no call is cut short", async () => {
  const { run, connect } = await wakeSandbox({});
  const { tools } = await (await connect()).client.listTools();
  const writing = tools.filter(({ annotations }) => !annotations?.readOnlyHint);
  const wait = tools.find(({ name }) => name === "wait_for_wake")?.inputSchema.properties?.timeout_seconds;
  const own = parse((await run("mcp-config codex --unattended")).stdout).mcp_servers["linear-inbox"];
  expect(own.tools).toEqual(
    Object.fromEntries(writing.map(({ name }) => [name, { approval_mode: "approve" }])),
  );
  expect(own.tool_timeout_sec).toBeGreaterThan(wait.maximum);
  expect(await run("mcp-config claude --unattended")).toMatchObject({ code: 2 });
});

test("the user's entry wins, and a key written into the config is never printed", async () => {
  const simulator = await newSimulator();
  const { configure, run } = newSandbox();
  const linear = { url: "https://proxy.example/mcp", headers: { "X-Key": simulator.apiKey } };
  configure(simulator, { api_key: simulator.apiKey }, { mcp_servers: { linear } });
  const all = await Promise.all(
    ["json", "claude", "codex"].map((client) => run(`mcp-config ${client} --only linear`)),
  );
  for (const { stdout, stderr } of all) expect(stdout + stderr).not.toContain(simulator.apiKey);
  expect(all[0]?.json).toEqual({
    mcpServers: { linear: { ...linear, headers: { "X-Key": "${LINEAR_API_KEY}" } } },
  });
  expect(parse(all[2]?.stdout ?? "")).toEqual({
    mcp_servers: { linear: { url: linear.url, env_http_headers: { "X-Key": "LINEAR_API_KEY" } } },
  });
});

test("without a key, Linear's server is left out, and the command says why", async () => {
  const { configure, run, env } = newSandbox();
  configure(await newSimulator());
  delete env.LINEAR_API_KEY;
  const [all, only] = await Promise.all([run("mcp-config json"), run("mcp-config json --only linear")]);
  expect(Object.keys(all.json.mcpServers)).toEqual(["linear-inbox"]);
  expect(all.stderr).toContain("mcp: true and a key");
  expect(only).toMatchObject({ code: 2, stderr: expect.stringContaining("mcp: true and a key") });
});
