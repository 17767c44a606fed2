import { generateKeyPairSync } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { linear } from "../../source-linear/src/index.js";
import { defaultSettings, redact } from "../src/index.js";

afterEach(() => void vi.unstubAllEnvs());

const RANDOM = "Zq8x7Kp2mW4vB9nR3tY6uJ1hG5fD0sAeLcXo";
const HASH = "3f2b8c1e9d4a7b6c5e0f1a2b3c4d5e6f7a8b9c0d";
const settings = { ...defaultSettings(), sources: [linear({ apiKey: "own-key-1" })] };

/** With the variable inherited, and with it in `wake.env`. */
function shown(name, value, text) {
  const consumers = new Map([["coder", { wake: { env: { [name]: value } } }]]);
  const passed = redact({ ...settings, consumers }, text);
  vi.stubEnv(name, value);
  expect(redact(settings, text)).toBe(passed);
  return passed;
}

test.each([
  ["GH_TOKEN", HASH],
  ["DB_PASSWORD", "hunter2"],
  ["PGPASSWORD", "sunshine"],
  ["MYSQL_PWD", "two words"],
  ["AWS_SECRET_ACCESS_KEY", `/${RANDOM}/aB`],
  ["STRIPE_KEY_LIVE", RANDOM],
  ["npm_config__authToken", RANDOM],
  ["SERVICE_CREDENTIALS", '{\n"a": "b"\n}'],
])("the value of %s is hidden", (name, value) => {
  const text = `Use (${value}), ${JSON.stringify(value)} or https://a.test/?x=${encodeURIComponent(value)}&y`;
  expect(shown(name, value, text)).toBe('Use ([secret]), "[secret]" or https://a.test/?x=[secret]&y');
});

test.each([
  ["GH_REPO", "acme/web-shop"],
  ["GIT_AUTHOR_NAME", "Ada Lovelace"],
  ["SSH_AUTH_SOCK", "/tmp/ssh-Xa1/agent.42"],
  ["MAX_TOKENS", "409600"],
  ["TOKEN_LIMIT", "100000"],
  ["PWD", "/srv/App"],
  ["SSH_KEY", "/Users/Ada/key1"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/opt/App/key1.json"],
  ["LINEAR_TEAM_KEY", "PLATFORM"],
  ["CACHE_KEY", HASH],
  ["GITHUB_SHA", HASH],
])("the value of %s is kept", (name, value) => {
  const text = `${name}=${value} in https://github.com/${value}/pull/7`;
  expect(shown(name, value, text)).toBe(text);
});

test("a password that is an ordinary word is hidden only where it is one", () => {
  expect(shown("HTTPS_PROXY", "http://me:a@proxy.test", "a way via http://me:a@proxy.test")).toBe(
    "a way via http://me:[secret]@proxy.test",
  );
  expect(shown("PGPASSWORD", "postgres", "postgres has PGPASSWORD=postgres")).toBe(
    "postgres has PGPASSWORD=[secret]",
  );
  expect(shown("DB_PASS", "spring", "spring, offspring")).toBe("[secret], offspring");
});

test("the password in a variable's URL is hidden alone too", () => {
  expect(shown("REDIS_URL", "redis://:p%40ss-word@cache.test", "p@ss-word at cache.test")).toBe(
    "[secret] at cache.test",
  );
});

test.each([
  ["`%`.", `ghp_${RANDOM}`],
  ['{"a":"%"}', `sk-ant-api03-${RANDOM}`],
  ["is %, so", `xoxb-123-${RANDOM}`],
  ["id %", `AKIA${"A1".repeat(8)}`],
  ["(%)", `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`],
  ["https://me:%@git.test/acme/app.git", "p@ss"],
  ["https://a.test/x?access_token=%&page=2", RANDOM],
  ["-H 'Authorization: Bearer %' -v", RANDOM],
  ["export OTHER_SECRET='%' # a", RANDOM],
  ["[a](https://a.test/?k=%&b=%).", "own-key-1"],
  ["key:%.", "lin_api_short"],
  ["![shot](%)", `https://uploads.linear.app/a/b?signature=${RANDOM}.${RANDOM}`],
])("only the secret goes from %j", (around, secret) => {
  const hidden = around.replaceAll("%", "[secret]");
  expect([around.replaceAll("%", secret), hidden].map((text) => redact(settings, text))).toEqual([
    hidden,
    hidden,
  ]);
});

test("a private key is hidden, also if its start or its end was cut off", () => {
  const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`);
  expect(redact(settings, `a\n${key}b`)).toBe(`a\n${begin}\n[secret]\n${end}\nb`);
  expect(redact(settings, JSON.stringify(key))).toBe(`"${begin}[secret]${end}\\n"`);
  expect(redact(settings, key.slice(0, 120))).toBe(`${begin}\n[secret]`);
  expect(redact(settings, key.slice(50))).toBe(`[secret]\n${end}\n`);
});

test.each([
  `Fixed in ${HASH}, see task-${RANDOM} and sk-learn-is-a-library-for-machine-learning`,
  "https://a.test:8080/@ada and git@github.com:acme/app.git and ssh://git@a.test:22/x",
  "postgres://me:$PASSWORD@db.test, API_KEY=your-key-here, S3_KEY=process.env.S3_KEY",
  "Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
  "The file starts with -----BEGIN PRIVATE KEY----- and so on.",
])("%s is kept", (text) => {
  expect(redact(settings, text)).toBe(text);
});

// Quadratic time would be hours.
test.each([
  "a",
  "A",
  " ",
  ".",
  "://a:",
  "eyJ-",
  "\\neyJ",
  "A_KEY=",
  "?token=.",
  "lin_api_a,",
  "-----BEGIN PRIVATE KEY-----",
])("a megabyte of %j is got through", (part) => {
  expect(redact(settings, `${part.repeat(1e6 / part.length)} ghp_${RANDOM}`)).toMatch(/\[secret\]$/);
});
