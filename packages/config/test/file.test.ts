import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { openInbox } from "../../host/src/index.js";
import { serveWeb } from "../../web/src/serve.js";

afterEach(() => vi.unstubAllEnvs());

const ON = 'enabled: true, api_url: "${URL}"';
const source = (keys) => `sync: { linear: { ${ON}, ${keys} } }`;

/** `${URL}` and `${LINEAR_API_KEY}` are the simulator's. */
async function setUp(text, files = {}) {
  const simulator = await newSimulator();
  vi.stubEnv("URL", simulator.url);
  vi.stubEnv("LINEAR_API_KEY", simulator.apiKey);
  const { folder, write } = newSandbox();
  const config = write("config.yaml", text);
  for (const [name, content] of Object.entries(files)) write(name, content);
  async function open() {
    const inbox = await openInbox({ config });
    onTestFinished(() => inbox.close());
    return inbox;
  }
  return { simulator, folder, write, config, open };
}

test.each([
  ["audit: false", 1],
  ['audit: "${NOT_SET_ANYWHERE:-False}"', 1],
  ["audit: 30m", 2],
  ["audit: 2h", 1],
])("with %s, a poll at the end of the first hour makes %i requests", async (keys, requests) => {
  const { open, simulator } = await setUp(source(keys));
  const inbox = await open();
  for (const minutes of [0, 10, 50]) {
    simulator.advance(minutes * 60_000);
    simulator.requests.length = 0;
    await inbox.sync();
  }
  expect(simulator.requests).toHaveLength(requests);
});

describe("a wrong config", () => {
  test.each([
    ["databse: x.db", "databse", "Did you mean database?"],
    ["database: [x]", "database", "one value"],
    ["database: ${NOT_SET_ANYWHERE}", "database", "NOT_SET_ANYWHERE:-"],
    ["sync: 5", "sync", "keys and values"],
    ["sync: { liner: {} }", "sync.liner", "Did you mean linear?"],
    ["sync: { message_ttl_days: -1 }", "sync.message_ttl_days", "from 0"],
    ["sync: { linear: true }", "sync.linear", "keys and values"],
    ["sync: { linear: { enabled: maybe } }", "sync.linear.enabled", "one of the two"],
    ["sync: { linear: { schedule: often } }", "sync.linear.schedule", "cron"],
    ["sync: { linear: { api_url: 'ftp://127.0.0.1' } }", "sync.linear.api_url", "https"],
    ["sync: { linear: { types: [] } }", "sync.linear.types", "assigned"],
    ["sync: { linear: { oauth: { scopes: [','] } } }", "sync.linear.oauth.scopes", "default"],
    ["sync: { linear: { api_key: a, api_key_file: b } }", "sync.linear.api_key_file", "only one"],
    [source("webhook: { port: 0 }"), "sync.linear.webhook.secret", "webhook's page"],
    [source("webhook: { secret: s, port: -1 }"), "sync.linear.webhook.port", "65535"],
    ["sync: { 'linear:two words': {} }", "sync.linear:two words", "letters"],
    ["sync: { linear: {}, Linear: {} }", "sync.linear", "Keep one"],
    [source("shedule: 10s"), "sync.linear.shedule", "Did you mean schedule?"],
    [source("types: [asigned]"), "sync.linear.types", "assigned"],
    [source("deny_teams: { a: b }"), "sync.linear.deny_teams", "[one, two]"],
    [source("overlap: 5"), "sync.linear.overlap", "unit"],
    [source("overlap: 10ms"), "sync.linear.overlap", "Raise it"],
    [source("max_gap: forever"), "sync.linear.max_gap", "unit"],
    [source("audit: true"), "sync.linear.audit", "or false"],
    [source("audit: 2d"), "sync.linear.audit", "such as 1h"],
    [source("batch_size: 0"), "sync.linear.batch_size", "whole number"],
    [source("api_key: a, api_key_file: b"), "sync.linear.api_key_file", "only one"],
    [source("condense: true"), "sync.linear.condense", "exec: [program"],
    [source("condense: head"), "sync.linear.condense", "exec: [program"],
    [source("condense: {}"), "sync.linear.condense", "exec"],
    [source("condense: { exec: head -1 }"), "sync.linear.condense.exec", "[program"],
    [source("types: [issueAsignedToYou]"), "sync.linear.types", '"issueAssignedToYou"'],
    [source("types: [issueNewComments]"), "sync.linear.types", '"issueNewComment"'],
    ["database: ':memory:'", "database", "temporary folder"],
    ["consumers: { a: { exec: [x] } }", "consumers.a.exec", "consumers.<name>.wake"],
    ["consumers: [a]", "consumers", "keys and values"],
    ["consumers: { agent: { colour: red } }", "consumers.agent.colour", ""],
    ["consumers: { two words: {} }", "consumers.two words", "letters"],
  ])("%s names the file, the key and the fix", async (text, key, fix) => {
    const { open, config, folder } = await setUp(text);
    const error = await open().catch((error) => error);
    expect(error).toMatchObject({ code: "config", fix: expect.stringMatching(/\w/) });
    expect(error.message).toContain(`${config}: ${key}: `);
    expect(error.fix).toContain(fix);
    expect(existsSync(join(folder, "inbox.db"))).toBe(false);
  });

  const laughs = Array.from(
    { length: 12 },
    (_, at) => `k${at + 1}: &k${at + 1} [${Array(9).fill(`*k${at}`)}]`,
  );

  test.each([
    ["a tab", "sync:\n\tlinear: {}", "line 2"],
    ["a repeated key", "database: a\ndatabase: b", "line 2"],
    ["an unquoted cron line", "sync:\n  linear:\n    schedule: */5 * * * *", "line 3"],
    ["a list at the top", "- a", "does not hold keys"],
    ["over a megabyte", `# ${"x".repeat(1_000_000)}`, "the limit is 250000"],
    ["30 levels", `${"a: {".repeat(30)}${"}".repeat(30)}`, "nested"],
    ["100,000 levels", "[".repeat(100_000), "nested"],
    ["40,000 levels with quoted keys", '{"a":'.repeat(40_000), "nested"],
    ["an alias to itself", "a: &a { b: *a }", "nested"],
    ["aliases that multiply", ["k0: &k0 x", ...laughs].join("\n"), "alias"],
  ])("with %s is refused", async (_, text, problem) => {
    const { open, config } = await setUp(text);
    const error = await open().catch((error) => error);
    expect(error).toMatchObject({
      code: "config",
      message: expect.stringContaining(problem),
      fix: expect.any(String),
    });
    expect(error.message).toContain(config);
  });

  test.each([
    source('schedule: "${LINEAR_API_KEY}"'),
    source('max_gap: "${LINEAR_API_KEY}"'),
    source('types: ["${LINEAR_API_KEY}"]'),
    source("api_key:KEY_HERE"),
    "sync:\n  linear:\n    api_key: KEY_HERE: x",
  ])("never shows the key: %j", async (text) => {
    const { open, write, simulator } = await setUp("");
    write("config.yaml", text.replace("KEY_HERE", simulator.apiKey));
    const error = await open().catch((error) => error);
    expect(error.code).toBe("config");
    expect(`${error.message} ${error.fix}`.toLowerCase()).not.toContain(simulator.apiKey.toLowerCase());
  });

  test.each([
    ["sync:\u00a0\n  linear: {}", "no-break spaces"],
    ["```yaml\nsync: {}\n```", "Markdown fence"],
  ])("that is broken by what does not show is told so: %j", async (text, cause) => {
    await expect((await setUp(text)).open()).rejects.toMatchObject({ fix: expect.stringContaining(cause) });
  });

  test("does not take an unset switch for off", async () => {
    const { open } = await setUp('sync: { linear: { enabled: "${NOT_SET_ANYWHERE}", api_url: "${URL}" } }');
    await expect((await open()).sync()).rejects.toThrow(
      "sync.linear.enabled: the environment variable NOT_SET",
    );
  });

  test("blames the local file for a key that comes from it", async () => {
    const { open, folder } = await setUp(source("overlap: 2m"), {
      "config.local.yaml": "sync: { linear: { overlap: x } }",
    });
    await expect(open()).rejects.toThrow(`${join(folder, "config.local.yaml")}: sync.linear.overlap: `);
  });
});

describe("a config", () => {
  const plain =
    "sync:\n  linear:\n    enabled: true\n    api_url: ${URL}\n    schedule: 10s\n    types: [assigned]\n";

  test.each([
    ["CR line ends after a comment", `# Mine\n${plain}`.replaceAll("\n", "\r")],
    ["CRLF line ends", plain.replaceAll("\n", "\r\n")],
    ["a byte order mark", `\ufeff${plain}`],
    [
      "any letter case",
      "Sync: { LINEAR: { Enabled: 'TRUE', API_URL: '${URL}', Schedule: 10s, Types: [Assigned] } }",
    ],
    [
      "stray spaces",
      "sync: { ' linear ': { enabled: ' true ', api_url: ' ${URL} ', schedule: ' 10s ', types: [' assigned '] } }",
    ],
    [
      "empty sections and values",
      `database:\nconsumers:\n${plain}    deny_teams:\n    condense:\n    api_key:\n`,
    ],
    [
      "defaults for variables",
      plain.replace("10s", "${NOT_SET_ANYWHERE:-10s}").replace("[assigned]", "${ALSO_NOT_SET:-assigned}"),
    ],
  ])("with %s means the same", async (_, text) => {
    const { open, simulator } = await setUp(text);
    const inbox = await open();
    simulator.assign();
    simulator.comment();
    await inbox.sync({ since: "1h" });
    expect(await inbox.history()).toMatchObject([{ source: "linear", event: "assigned" }]);
    expect((await inbox.status()).sources).toMatchObject([{ schedule: "10s" }]);
  });

  test.each([
    "",
    "# nothing\n",
    "sync:\n",
    "sync:\n  linear:\n",
    'sync: { linear: { api_key: "${NOT_SET_ANYWHERE}" } }',
  ])("%j opens with the source off, and sync says how to enable it", async (text) => {
    const { open, config } = await setUp(text);
    await expect((await open()).sync()).rejects.toMatchObject({
      code: "config",
      fix: `Set sync.linear.enabled to true in ${config}.`,
    });
  });

  test("takes the key from a file that its local file names, in place of its own variable", async () => {
    const { simulator, write, open } = await setUp(source('api_key: "${NOT_SET_ANYWHERE}"'), {
      "config.local.yaml": "sync: { linear: { api_key_file: ./linear.key } }",
    });
    write("linear.key", `${simulator.apiKey}\n`);
    expect((await (await open()).sync()).runs).toMatchObject([{ outcome: "baseline" }]);
  });

  test("is reloaded if it changed between opening and starting", async () => {
    const { write, open } = await setUp("consumers: { one: {} }");
    const inbox = await open();
    write("config.yaml", "consumers: { two: {} }");
    inbox.start();
    await expect.poll(async () => (await inbox.consumers()).map(({ name }) => name)).toContain("two");
  });

  test("is merged with its local file: sections key by key, and lists whole", async () => {
    const { open, simulator } = await setUp(`${plain}consumers:\n  one:\n`, {
      "config.local.yaml": "sync: { linear: { types: [comments] } }\nconsumers: { two: {} }",
    });
    const inbox = await open();
    simulator.assign();
    simulator.comment();
    await inbox.sync({ since: "1h" });
    expect(await inbox.history()).toMatchObject([{ event: "commented" }]);
    expect(await inbox.status()).toMatchObject({
      sources: [{ schedule: "10s" }],
      consumers: [{ name: "inbox" }, { name: "one" }, { name: "two" }],
    });
  });

  test("fills variables after parsing, so a value cannot add keys", async () => {
    const { open, folder } = await setUp("database: data/${NAME}-$${NAME}.db");
    vi.stubEnv("NAME", "a\nb: #c");
    expect((await (await open()).status()).database).toBe(join(folder, "data", "a\nb: #c-${NAME}.db"));
  });

  test("does not poll with an allow list that has lost its variable", async () => {
    const { open, simulator } = await setUp(source('allow_actors: ["${NOT_SET_ANYWHERE}"]'));
    await expect((await open()).sync()).rejects.toThrow("sync.linear.allow_actors: the environment variable");
    expect(simulator.requests).toEqual([]);
  });

  test("reads a key file beside it on each run, and a new key ends the backoff", async () => {
    const { open, write, simulator } = await setUp(source("api_key_file: linear.key"), {
      "linear.key": "lin_api_wrong",
    });
    const inbox = await open();
    const outcome = async () => (await inbox.sync()).runs[0].outcome;
    expect([await outcome(), await outcome()]).toEqual(["failed", "backing-off"]);
    write("linear.key", `${simulator.apiKey}\r\n`);
    expect(await outcome()).toBe("baseline");
  });

  test("with several accounts keeps them apart, and one without its key stops no other", async () => {
    const { open, simulator } = await setUp(`sync:
      linear: { ${ON} }
      linear:work: { ${ON}, api_key: "\${WORK_KEY}" }
      linear:keyless: { ${ON}, api_key: "\${NOT_SET_ANYWHERE}" }`);
    const colleague = simulator.addUser();
    vi.stubEnv("WORK_KEY", simulator.addKey(colleague));
    simulator.assign();
    simulator.comment({ to: colleague });
    const inbox = await open();
    expect((await inbox.sync({ since: "1h" })).runs).toMatchObject([
      { source: "linear", stored: 1 },
      { source: "linear:work", stored: 1 },
      { source: "linear:keyless", outcome: "failed", error: { code: "config" } },
    ]);
    expect(await inbox.history({ source: "linear:work" })).toMatchObject([{ event: "commented" }]);
    expect((await inbox.sync({ source: "linear:work" })).runs).toHaveLength(1);
  });
});

describe("a condense command", () => {
  async function condensed(exec, timeout = "30s") {
    const { open, simulator } = await setUp(
      source(`condense: ${JSON.stringify({ exec, timeout, min_length: 100 })}`),
      {
        "beside-the-config": "found",
      },
    );
    simulator.comment({ body: `$(echo text) ${"long ".repeat(100)}` });
    const inbox = await open();
    expect((await inbox.sync({ since: "1h" })).runs).toMatchObject([{ stored: 1 }]);
    return (await inbox.history())[0];
  }

  test("gets the content on standard input, in the config's folder, without the key", async () => {
    const record = await condensed([
      "sh",
      "-c",
      'grep -oF "\\$(echo text)"; cat beside-the-config; env | grep lin_api; true',
    ]);
    expect(record.content).toBe("$(echo text)\nfound");
    expect(record.data.comment.body).toContain("long ".repeat(99));
  });

  test.each([
    ["fails", ["sh", "-c", "echo short; exit 3"], "30s"],
    ["does not exist", ["./no-such-program"], "30s"],
    ["takes too long", ["sh", "-c", "echo short; sleep 600"], "50ms"],
  ])("that %s leaves the record whole", async (_, exec, timeout) => {
    expect((await condensed(exec, timeout)).content).toContain("long ".repeat(99));
  });
});

test("doctor warns of an account that falls back to another's key", async () => {
  const { open, simulator } = await setUp(`
sync:
  linear: { ${ON} }
  "linear:forgot": { ${ON} }
  "linear:own": { ${ON}, api_key: "\${OWN_KEY}" }
  "linear:off": {}`);
  vi.stubEnv("OWN_KEY", simulator.apiKey);
  const warnings = (await (await open()).doctor()).filter(({ level }) => level === "warn");
  expect(warnings).toMatchObject([
    {
      message: expect.stringMatching(/^Sources linear and linear:forgot .* LINEAR_API_KEY/),
      fix: expect.stringContaining("api_key"),
    },
  ]);
});

test("doctor warns of what is valid and will not work, and the rest goes on", async () => {
  const { open } = await setUp(`
${source("webhook: { secret: '${NO_SECRET}' }, allow_actors: [Tester, a@b.c], types: [issueReassignedToYou]")}
web: { token: "\${NO_TOKEN}" }
consumers: { a: { match: { sources: [liner, "lin*"] }, wake: { exec: [no-such-program] } } }`);
  const inbox = await open();
  expect((await inbox.sync()).runs).toMatchObject([{ outcome: "baseline" }]);
  const warnings = (await inbox.doctor())
    .filter(({ level }) => level === "warn")
    .map(({ message }) => message);
  expect(warnings.join("\n")).toMatch(
    /webhook.*NO_SECRET.*page.*NO_TOKEN.*no-such-program.*"liner".*"Tester"/s,
  );
  expect(warnings.join()).not.toMatch(/lin\*|a@b/);
  await expect(serveWeb(inbox, { ...inbox.webConfig(), port: 0 })).rejects.toThrow("NO_TOKEN");
});

test("the overlay's receiver replaces the base's", async () => {
  const { open } = await setUp("consumers: { a: { wake: { exec: [x] } } }", {
    "config.local.yaml": "consumers: { a: { wake: { mcp: true } } }",
  });
  expect(await (await open()).consumers()).toContainEqual(expect.objectContaining({ receiver: "mcp" }));
});

test("an unset variable that is meant for the command suggests the escape", async () => {
  const { open } = await setUp("consumers: { a: { wake: { exec: [x, '${LINEAR_INBOX_WAKE_ID}'] } } }");
  await expect((await open()).sync()).rejects.toMatchObject({ fix: expect.stringContaining("$${LINEAR_") });
});

test("a condenser neither inherits nor shows the secrets that a reload adds", async () => {
  vi.stubEnv("TOKEN", "a-token-of-some-length");
  const base = source(
    `condense: { min_length: 0, exec: [sh, -c, 'echo "<$TOKEN> open sesame at once" >&2; exit 1'] }`,
  );
  const { config, write, simulator } = await setUp(base);
  const said = [];
  const log = (line) => said.push(line);
  const inbox = await openInbox({ config, logger: { debug: log, info: log, warn: log, error: log } });
  onTestFinished(() => inbox.close());
  await inbox.sync();
  const consumers = "consumers: { a: { wake: { mcp: true, env: { PASSWORD: open sesame at once } } } }";
  write("config.yaml", `${base}\nweb: { token: "\${TOKEN}" }\n${consumers}`);
  await inbox.reload();
  simulator.comment({ body: "Some text" });
  await inbox.sync();
  expect(said.join()).toContain("<> [secret]");
});
