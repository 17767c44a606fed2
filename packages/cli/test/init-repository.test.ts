import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { newSandbox } from "../../../test/support/command.js";

test.for([
  ["git@git.example:acme/app.git", "git@git.example:acme/app.git"],
  [`https://bot:\${GIT_TOKEN}@git.example/app`, `https://bot:\${GIT_TOKEN}@git.example/app`],
  ["it's #1: a/b", "it's #1: a/b"],
  ["code/my #app", "FOLDER/code/my #app"],
])("init --repository %s writes the whole set-up", async ([given, written]) => {
  const { run, folder } = newSandbox();
  const { json } = await run([
    "init",
    "--agent=claude",
    "--repository",
    given,
    "--config=a/b.yaml",
    "--json",
  ]);
  const repository = written.replace("FOLDER", folder);
  expect(parse(readFileSync(json.config, "utf8"))).toMatchObject({
    sync: { linear: { enabled: true, schedule: "adaptive" } },
    consumers: { coder: { wake: { agent: "claude", repository, instructions_file: "./agent.md" } } },
  });
});

test.for([
  [["--repository=app"], "--agent claude"],
  [["--agent=codex", "--repository="], "not a URL or path"],
  [["--agent=codex", "--repository=--upload-pack=x"], "not a URL or path"],
  [["--agent=codex", "--repository=https://bot:hunter2x@git.example/app"], "credential helper"],
])("init %j is refused, and writes nothing", async ([flags, message]) => {
  const { run, folder } = newSandbox();
  const { code, stdout, stderr } = await run(["init", ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stdout + stderr).not.toContain("hunter2x");
  expect(existsSync(join(folder, "config.yaml"))).toBe(false);
});
