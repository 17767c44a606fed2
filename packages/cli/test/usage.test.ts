import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { buildProgram } from "../src/program.js";
import { newInstallation } from "./harness.js";

const withChildren = (command) => [command, ...command.commands.flatMap(withChildren)];

function helpOf(command): string {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
  return help;
}

function examplesOf(command): string[] {
  return [...helpOf(command).matchAll(/^ {2}linear-inbox (.+)$/gm)].map(([, example]) => example);
}

test.each(buildProgram().commands.map((command) => [command.name(), command]))(
  "the help of %s has examples, and each is accepted",
  async (name, command) => {
    const examples = withChildren(command).flatMap(examplesOf);
    expect(examples).not.toEqual([]);
    for (const example of examples) {
      const program = buildProgram();
      const reached = [];
      for (const each of withChildren(program)) {
        if (each.commands.length === 0) each.action(() => void reached.push(each));
      }
      const words = example.split(/ [|<>#]/)[0].match(/"[^"]*"|'[^']*'|\S+/g);
      await program.parseAsync(words, { from: "user" });
      expect([words[0], reached.length], example).toEqual([name, 1]);
    }
  },
);

/** The commands under each heading of `--help`. A line that wraps would show as an empty name. */
function helpGroups(): [string, string[]][] {
  return [...helpOf(buildProgram()).matchAll(/^(\w.*):\n((?: {2}.*\n)+)/gm)]
    .filter(([, heading]) => heading !== "Options" && heading !== "Examples")
    .map(([, heading, lines]) => [heading, [...lines.matchAll(/^ {2}(\S*)/gm)].map(([, name]) => name)]);
}

test("--help lists each command on one line, by job, and the first five first", () => {
  const groups = helpGroups();
  expect(groups[0]).toEqual(["Start here", ["init", "doctor", "sync", "read", "ack"]]);
  expect(groups.flatMap(([, names]) => names)).toEqual([
    ...buildProgram().commands.map((one) => one.name()),
    "help",
  ]);
});

test("the manual has the groups of --help, each with its commands and their subcommands", () => {
  const manual = readFileSync(new URL("../../../docs/cli.md", import.meta.url), "utf8");
  for (const [heading, names] of helpGroups()) {
    const group = manual.split("\n## ").find((text) => text.startsWith(`${heading}\n`)) ?? "";
    for (const command of buildProgram().commands.filter((one) => names.includes(one.name()))) {
      const row = group.split("\n").find((line) => line.split("|")[1]?.includes(`\`${command.name()}\``));
      expect(row, command.name()).toBeDefined();
      for (const child of command.commands.filter((one) => one.name() !== "list"))
        expect(row).toContain(`\`${child.name()}\``);
    }
  }
});

test("--help and --version exit 0 and make no database", async () => {
  const { run, folder } = newSandbox();
  expect(await run("sync --help")).toMatchObject({ code: 0, stdout: expect.stringContaining("Examples:") });
  expect(await run("--version")).toMatchObject({ code: 0, stdout: `${VERSION}\n` });
  expect(existsSync(join(folder, "state"))).toBe(false);
});

test.each([
  ["snyc", "sync"],
  ["wakes shwo", "wakes has no command 'shwo'"],
  ["reply ENG-1 On it", "in quotes"],
  ["read --limit many", "whole number"],
  ["read --consumer nobody", "consumers add nobody"],
  ["ack 7", "no record 7"],
  ["sync --since 91d", "90"],
])("%s exits 2 and says why, also in JSON", async (args, why) => {
  const { code, stderr, json } = await (await newInstallation()).run(`${args} --json`);
  expect({ code, error: json.error.code }).toEqual({ code: 2, error: "usage" });
  expect(stderr).toContain(why);
});

test.each(["sync", "run", "read"])(
  "%s exits 2 on a wrong config, with the file, the key and the fix",
  async (name) => {
    const { run, configure } = newSandbox();
    const config = configure(await newSimulator(), { shedule: "10s" });
    expect(await run(name)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: `error: ${config}: sync.linear.shedule: is not a known key\n  Did you mean schedule?\n`,
    });
  },
);

test("sync exits 2 if no source is enabled, or its key is not set, and reading needs no key", async () => {
  const { run, simulator, configure } = await newInstallation();
  const env = { LINEAR_API_KEY: undefined };
  expect(await run("sync", { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("LINEAR_API_KEY is not set"),
  });
  expect(await run("read", { env })).toMatchObject({ code: 0, stdout: "Nothing unread.\n" });
  configure(simulator, { enabled: false });
  expect(await run("sync")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no source is enabled"),
  });
});

test("the config is --config, else LINEAR_INBOX_CONFIG, else ./config.yaml, and a named one must exist", async () => {
  const { run, write, folder } = newSandbox();
  for (const name of ["config.yaml", "flag/a.yaml", "variable/b.yaml"]) write(name, "database: ./my.db");
  const env = { LINEAR_INBOX_CONFIG: "variable/b.yaml" };
  const results = await Promise.all([
    run("status --json --config flag/a.yaml", { env }),
    run("status --json", { env }),
    run("status --json"),
  ]);
  expect(results.map(({ json }) => json.database)).toEqual(
    ["flag", "variable", "."].map((at) => join(folder, at, "my.db")),
  );
  expect(await run("status --config lost.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("lost.yaml"),
  });
});

test("with no file the key is enough, and the database is the same from any folder", async () => {
  const [simulator, { run, env, folder }] = [await newSimulator(), newSandbox()];
  Object.assign(env, { LINEAR_API_KEY: simulator.apiKey, LINEAR_API_URL: simulator.url });
  simulator.assign();
  expect((await run("sync --since 1h")).code).toBe(0);
  const cwd = join(folder, "elsewhere");
  mkdirSync(cwd);
  const { json } = await run("status --json", { cwd });
  expect(json.lastSeq).toBe(1);
  expect(json.database.startsWith(process.platform === "linux" ? env.XDG_STATE_HOME : env.HOME)).toBe(true);
});

test("a file that is no database exits 1 and is left as it is", async () => {
  const { run, write, configure } = newSandbox();
  configure(await newSimulator());
  const path = write("inbox.db", "my notes\n");
  const { code, json } = await run("sync --json");
  expect({ code, error: json.error.code }).toEqual({ code: 1, error: "storage" });
  expect(readFileSync(path, "utf8")).toBe("my notes\n");
});
