import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/server/validators/ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { root } from "../../../scripts/fingerprint.js";
import { jsonSchema } from "./json-schema.js";

const validate = new AjvJsonSchemaValidator().getValidator(jsonSchema());
const check = (yaml: string) => validate(parse(yaml, { merge: true }));
const read = (file: string): string => readFileSync(join(root, file), "utf8");
const filesIn = (folder: string, ending: string): string[] =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

test("config.schema.json is current; `npx vitest run json-schema -u` writes it anew", async () => {
  await expect(`${JSON.stringify(jsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    join(root, "config.schema.json"),
  );
});

test("it accepts every config in the docs and the examples", () => {
  const files = ["config.example.yaml", ...filesIn("examples", ".yaml")].map(read);
  const blocks = ["README.md", ...filesIn("docs", ".md")].flatMap((page) =>
    [...read(page).matchAll(/^```yaml[^\n]*\n(.*?)^```/gms)].map(([, text]) => text),
  );
  expect(blocks.length).toBeGreaterThan(5);
  expect([...files, ...blocks].filter((text) => !check(text).valid)).toEqual([]);
});

test.each([
  "",
  "sync: { 'linear:work': { enabled: '${ON}', batch_size: '${N:-5}', overlap: '${T}', max_gap: unlimited } }",
  "consumers: { a: , b: { wake: false }, c: { match: { events: ['${E}'], teams: 'A,B' } } }",
  "consumers: { a: { wake: { exec: [x, 1], input: '${I}', coalesce: 0, env: { My_Name: true } } } }",
  "mcp_servers: { a: { command: x, anythingElse: 1 } }",
])("it accepts %j", (text) => {
  expect(check(text)).toMatchObject({ valid: true });
});

test.each([
  "databse: x",
  "sync: { liner: {} }",
  "sync: { 'linear:work': { shedule: 10s } }",
  "sync: { linear: { overlap: 5 } }",
  "sync: { linear: { enabled: maybe } }",
  "sync: { linear: { name: x } }",
  "consumers: { a: { wake: { handler: x } } }",
  "consumers: { a: { wake: { exec: my-agent } } }",
  "consumers: { a: { wake: { input: text } } }",
  "consumers: { a: { wake: { max_records: 0 } } }",
])("it refuses %j", (text) => {
  expect(check(text)).toMatchObject({ valid: false });
});

test("a key has its description and its default", () => {
  expect(jsonSchema()).toHaveProperty("definitions.wake.properties.max_attempts", {
    description: "How often a wake is tried with `retry`, or through crashes with `resume`. Default 3.",
    default: 3,
    anyOf: expect.arrayContaining([{ type: "integer", minimum: 1, maximum: 100 }]),
  });
});
