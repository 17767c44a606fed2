import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { configFindings, privatePaths, resolveSettings, wakeRules } from "@linear-inbox/config";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";

async function load(wake: string, localWake?: string, rest = "") {
  const folder = tempFolder();
  const config = join(folder, "config.yaml");
  writeFileSync(config, `consumers: { coder: { wake: { ${wake} } } }\n${rest}`);
  if (localWake)
    writeFileSync(join(folder, "config.local.yaml"), `consumers: { coder: { wake: { ${localWake} } } }`);
  const settings = await resolveSettings({ config }, async () => "");
  return { folder, settings, ...settings.consumers.get("coder") };
}

test("an agent has a lane and a folder for each issue, and gives every feedback", async () => {
  const { folder, receiver, wake, settings } = await load("agent: claude");
  expect(receiver).toBe("command");
  expect(wake.rules).toMatchObject({
    lanes: { per: "issue", concurrency: 3 },
    context: true,
    workdir: join(folder, "work"),
    feedback: ["seen", "start", "reply", "failure"],
  });
  expect(wakeRules(settings, "coder")).toEqual(wake.rules);
});

test("a key that is given wins over the agent's default", async () => {
  const { wake } = await load("agent: codex, per: consumer, workdir: /lanes, feedback: []");
  expect(wake.rules).toMatchObject({ lanes: { per: "consumer" }, workdir: "/lanes", feedback: [] });
});

test.for(["{}", "null", "{ read: null }", "true"])("sandbox: %s leaves it on", async (value) => {
  expect((await load(`agent: claude, sandbox: ${value}`)).wake.sandbox).not.toBe(false);
});

test.for([
  ["agent: claude, exec: [x]", /more than one receiver/],
  ["exec: [x], sandbox: { hosts: [a.example] }", /wake.sandbox: applies only to agent/],
  ["agent: claude, sandbox: { hosts: ['https://a.example'] }", /sandbox.hosts: is not a host's name/],
  ["agent: claude, sandbox: { reads: [a] }", /sandbox.reads: is not a known key/],
  ["agent: claude, sandbox: none", /wake.sandbox: must be false/],
])("%s is refused", async ([wake, message]) => {
  await expect(load(wake)).rejects.toThrow(message);
});

test("the local file's receiver replaces an agent, and an agent replaces exec", async () => {
  expect((await load("agent: claude, sandbox: false", "exec: [x]")).wake.agent).toBeUndefined();
  expect((await load("exec: [x], input: prompt", "agent: claude")).wake.exec).toBeUndefined();
});

test("an agent that lacks a variable keeps its rules", async () => {
  const { incomplete, receiver, wake } = await load(
    `agent: claude, sandbox: { hosts: ["\${NO_SUCH_HOST}"] }`,
  );
  expect([incomplete, receiver, wake.rules.lanes.per]).toEqual([true, "command", "issue"]);
});

test("the config, the database, key files and lanes are private wherever they lie", async () => {
  const rest = "database: /data/a.db\nsync: { linear: { api_key_file: /keys/a } }";
  const { settings, folder } = await load("agent: claude, workdir: /lanes", undefined, rest);
  expect(privatePaths(settings)).toEqual(
    expect.arrayContaining([folder, "/data/a.db-wal", "/keys/a", "/lanes"]),
  );
});

test("doctor tells how to move from a bare client to agent", async () => {
  const fixes = async (wake: string) =>
    configFindings((await load(wake)).settings)
      .map(({ fix }) => fix)
      .join();
  expect(await fixes("exec: [claude, -p, --continue]")).toContain("`agent: claude`");
  expect(await fixes("exec: [codex, exec, resume, --last, '-']")).toContain("`agent: codex`");
  expect(await fixes("exec: [./work.sh, --continue]")).not.toContain("agent:");
});
