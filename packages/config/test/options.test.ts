import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { linear, openInbox } from "../../host/src/public.js";

const apiUrl = "http://127.0.0.1:1/graphql";
const coder = (fields: object) => ({ consumers: { coder: fields } });
const waking = (wake: object) => coder({ wake: { exec: ["true"], ...wake } });
const own = (fields: object) => ({ sources: [{ name: "own", async *poll() {}, ...fields }] });

async function open(options: object) {
  const inbox = await openInbox({ database: join(tempFolder(), "inbox.db"), ...options });
  onTestFinished(() => inbox.close());
  return inbox;
}

const refusalOf = (key: string) => ({
  code: "config",
  message: expect.stringMatching(new RegExp(`^${key}: `)),
  fix: expect.stringMatching(/\w/),
});

describe("in code, a value of the wrong type is refused", () => {
  test.for<[string, object]>([
    ["consumers.coder.match.teams", coder({ match: { teams: "ENG" } })],
    ["consumers.coder.match.actors", coder({ match: { actors: [7] } })],
    ["consumers.coder.match", coder({ match: true })],
    ["consumers.coder.markRead", coder({ markRead: "false" })],
    ["consumers.coder.wake.input", waking({ input: "text" })],
    ["consumers.coder.wake.following", waking({ following: "false" })],
    ["consumers.coder.wake.mcp", coder({ wake: { mcp: "false" } })],
    ["consumers.coder.wake.handler", coder({ wake: { handler: "handle" } })],
    ["consumers.coder.wake.exec", waking({ exec: ["sleep", 5] })],
    ["consumers.coder.wake.env", waking({ env: "A=b" })],
    ["consumers.coder.wake.env.TOKEN", waking({ env: { TOKEN: undefined } })],
    ["consumers.coder.wake.cwd", waking({ cwd: 5 })],
    ["consumers", { consumers: ["coder"] }],
    ["consumers", { consumers: new Map([["coder", {}]]) }],
    ["routes.projects", { routes: { default: "inbox", projects: ["inbox"] } }],
    ["mcpServers.a.args", { mcpServers: { a: { command: "x", args: "--go" } } }],
    ["messageTtlDays", { messageTtlDays: "" }],
    ["database", { database: 5 }],
    ["config", { config: false }],
    ["sources", { sources: linear({ apiKey: "key", apiUrl }) }],
    ["sources.own.rules.denyTeams", own({ rules: { denyTeams: "ENG" } })],
    ["sources.own.rules.includeBots", own({ rules: { includeBots: "false" } })],
    ["sources.own.quotaShare", own({ quotaShare: 25 })],
    ["sources.own.condense.run", own({ condense: {} })],
    ["logger", { logger: console.log }],
    ["random", { random: 0.5 }],
  ])("by openInbox: %s (%#)", async ([key, options]) => {
    await expect(open(options)).rejects.toMatchObject(refusalOf(key));
  });

  test.for<[string, object]>([
    ["condense.minLength", { condense: { run: String, minLength: "many" } }],
    ["condense.timeout", { condense: { run: String, timeout: "soon" } }],
    ["schedule", { schedule: "often" }],
  ])("by linear: %s", ([key, options]) => {
    expect(() => linear({ apiKey: "key", apiUrl, ...options })).toThrow(
      expect.objectContaining(refusalOf(key)),
    );
  });

  test.for<[string, object]>([
    ["maxAttempts", { maxAttempts: "3" }],
    ["maxAtempts", { maxAtempts: 3 }],
    ["signal", { signal: new AbortController() }],
  ])("by each: %s", async ([key, options]) => {
    const consumer = await (await open({})).consumer();
    await expect(consumer.each(() => {}, { signal: AbortSignal.abort(), ...options })).rejects.toMatchObject(
      refusalOf(key),
    );
  });
});

test.for<[string, object, string]>([
  ["wake.input", waking({ input: "text" }), "{ wake: { exec: [x], input: text } }"],
  ["wake.following", waking({ following: "false" }), "{ wake: { exec: [x], following: maybe } }"],
  ["match.teams", coder({ match: { teams: "ENG" } }), "{ match: { teams: { a: b } } }"],
])("code and a file get the same refusal for %s", async ([, options, yaml]) => {
  const config = join(tempFolder(), "config.yaml");
  writeFileSync(config, `consumers: { coder: ${yaml} }`);
  const [inCode, inFile] = await Promise.all(
    [options, { config }].map((given) => open(given).catch((error) => error)),
  );
  expect(inFile).toMatchObject({ message: `${config}: ${inCode.message}`, fix: inCode.fix });
});
