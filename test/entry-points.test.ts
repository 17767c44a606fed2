import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { VERSION } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { newSandbox } from "./support/command.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const OPTIONAL = [
  "pg",
  "hono",
  "@hono",
  "@modelcontextprotocol",
  "graphql-ws",
  "ws",
  "graphql",
  "prom-client",
  "markdown-it",
  "yaml",
  "smol-toml",
];

// Module hooks run on a thread of their own, so this one reports through a file.
const HOOKS = `import { appendFileSync } from "node:fs";
export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  appendFileSync(new URL("loaded.txt", import.meta.url), resolved.url + "\\n");
  return resolved;
}`;

/** Imports the compiled package by its name in a new process. */
async function load(specifier: string) {
  const { spawn, write } = newSandbox();
  const log = write("loaded.txt", "");
  const script = `import { createRequire, register } from "node:module";
    register(${JSON.stringify(pathToFileURL(write("hooks.mjs", HOOKS)))});
    const names = Object.keys(await import(${JSON.stringify(specifier)}));
    console.log(JSON.stringify({ names, required: Object.keys(createRequire(import.meta.url).cache) }));`;
  const result = await spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT }).finished;
  expect(result.code, result.stderr).toBe(0);
  const files = [...readFileSync(log, "utf8").split("\n"), ...result.json.required];
  const packages = files.flatMap((file) => /.*node_modules\/([^/]+)/.exec(file)?.[1] ?? []);
  return { values: result.json.names, packages: [...new Set(packages)] };
}

test.each([".", "./linear", "./testing", "./web"])("the public names of %s", async (entry) => {
  const { values } = await load(`linear-inbox${entry.slice(1)}`);
  const declarations = readFileSync(join(ROOT, manifest.exports[entry].types), "utf8");
  const lists = /^export (?:type )?\{([^}]*)\}/gm;
  expect(declarations.replace(lists, ""), "an export that is not listed by name").not.toMatch(/^export/m);
  const declared = [...declarations.matchAll(lists)].flatMap(
    ([, list]) => list.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  expect(declared).toEqual(expect.arrayContaining(values));
  expect({ values, types: declared.filter((name) => !values.includes(name)).sort() }).toMatchSnapshot();
});

test("linear-inbox loads nothing for a config file, Postgres, the page, MCP, an agent or the socket", async () => {
  const { packages } = await load("linear-inbox");
  expect(packages).toContain("kysely");
  expect(packages.filter((name) => OPTIONAL.includes(name))).toEqual([]);
});

test("linear-inbox/linear loads no database driver either", async () => {
  const { values, packages } = await load("linear-inbox/linear");
  expect(values).toContain("linear");
  expect(packages.filter((name) => [...OPTIONAL, "better-sqlite3", "kysely"].includes(name))).toEqual([]);
});

test("the entry points share one InboxError", async () => {
  const [whole, alone] = await Promise.all([import("linear-inbox"), import("linear-inbox/linear")]);
  expect(() => alone.linear({ apiKey: 1 })).toThrow(whole.InboxError);
});

test.each([
  ["config/src/schema/wake", "maxRecords"],
  ["config/src/schema/inbox", "messageTtlDays"],
  ["source-linear/src/options-schema", "overlap"],
  ["core/src/options/source-options", "allowActors"],
])("the declarations of %s keep the doc comment of %s", (file, option) => {
  expect(readFileSync(join(ROOT, "dist", `${file}.d.ts`), "utf8")).toMatch(new RegExp(`\\*/\\s+${option}:`));
});

test("VERSION is the package's", () => {
  expect(VERSION).toBe(manifest.version);
});
