import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const PACKAGES = fileURLToPath(new URL("../packages", import.meta.url));

/** Every package may also import `core`. */
const MAY_IMPORT = {
  cli: ["host", "mcp", "web", "simulator"],
  mcp: ["host"],
  web: ["host"],
  config: ["source-linear", "network"],
  host: [
    "config",
    "inspect",
    "dispatcher",
    "queue",
    "runner",
    "source-linear",
    "store",
    "network",
    "command",
    "agents",
  ],
  agents: ["command"],
  command: [],
  inspect: ["store", "queue"],
  runner: ["store"],
  dispatcher: ["queue", "network", "command"],
  queue: ["store", "command"],
  "source-linear": ["network"],
  network: [],
  store: [],
  core: [],
  simulator: [],
};

function sourcesOf(name: string) {
  const folder = join(PACKAGES, name, "src");
  return readdirSync(folder, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => {
      const path = join(folder, file);
      const text = readFileSync(path, "utf8");
      const imports = [...text.matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm)].map(
        ([, target]) => target,
      );
      return { file, path, folder, text, imports };
    });
}

test.each(readdirSync(PACKAGES))("%s imports only the packages below it", (name) => {
  expect(Object.keys(MAY_IMPORT)).toContain(name);
  const allowed = ["core", ...MAY_IMPORT[name]].map((other) => `@linear-inbox/${other}`);
  const strays = sourcesOf(name).flatMap(({ file, path, folder, imports }) =>
    imports
      .filter((target) =>
        target.startsWith(".")
          ? !resolve(dirname(path), target).startsWith(folder + sep)
          : target.startsWith("@linear-inbox/") && !allowed.includes(target),
      )
      .map((target) => `${file} imports ${target}`),
  );
  expect(strays).toEqual([]);
});

test.each(readdirSync(PACKAGES))("%s has no cycle of imports that run", (name) => {
  const imports = new Map(
    sourcesOf(name).map(({ file, text }) => {
      const found = text
        .replace(/^(im|ex)port type [^;]*;/gm, "")
        .matchAll(/(?:\bfrom|^import) "(\.[^"]+)\.js"/gm);
      return [file.replace(/\.tsx?$/, ""), [...found].map(([, target]) => join(dirname(file), target))];
    }),
  );
  const seen = new Set<string>();
  function cyclesFrom(file: string, path: string[]): string[] {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(" > ")];
    if (seen.has(file)) return [];
    seen.add(file);
    return (imports.get(file) ?? []).flatMap((next) => cyclesFrom(next, [...path, file]));
  }
  expect([...imports.keys()].flatMap((file) => cyclesFrom(file, []))).toEqual([]);
});

test.each(["runner", "queue", "dispatcher", "inspect", "store"])("%s never mentions Linear", (name) => {
  const mentions = sourcesOf(name).flatMap(({ file, text }) =>
    (text.match(/.*linear(?![-_]inbox).*/gi) ?? []).map((line) => `${file}: ${line.trim()}`),
  );
  expect(mentions).toEqual([]);
});

test("core imports nothing of Node's, so it does no I/O", () => {
  const imports = sourcesOf("core").flatMap(({ imports }) => imports);
  expect(imports).toContain("./clock.js");
  expect(imports.filter((target) => target.startsWith("node:"))).toEqual([]);
});

const writersOf = (table: string) =>
  readdirSync(PACKAGES)
    .flatMap((name) => sourcesOf(name).map(({ file, text }) => ({ path: `${name}/${file}`, text })))
    .filter(({ path }) => !/^store\/(migrations|copy)/.test(path))
    .filter(({ text }) =>
      new RegExp(
        `(insertInto|updateTable|deleteFrom|(insert|update|delete)Each)\\(\\s*"${table}"|insert into ${table}\\b`,
      ).test(text),
    )
    .map(({ path }) => path);

test.each([
  ["deliveries", "queue/deliveries/"],
  ["cursors", "queue/cursors.ts"],
  ["outbox", "queue/outbox/"],
  ...["consumers", "lanes", "wakes", "attempts", "stops"].map((table) => [table, "queue/"]),
])("only one place writes %s", (table, owner) => {
  expect(writersOf(table)).not.toEqual([]);
  expect(writersOf(table).filter((path) => !path.startsWith(owner))).toEqual([]);
});

test.each(["dispatcher", "agents"])("%s has no SQL", (name) => {
  const querying = sourcesOf(name).filter(({ text }) =>
    /kysely|\.db\b|(select|insert|update|delete)Each/.test(text),
  );
  expect(querying.map(({ file }) => file)).toEqual([]);
});
