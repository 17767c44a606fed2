import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { redact, resolveSettings, wakeRules } from "@linear-inbox/config";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";

async function load(wake: string, localWake?: string) {
  const folder = tempFolder();
  const config = join(folder, "config.yaml");
  writeFileSync(config, `consumers: { coder: { wake: { ${wake} } } }`);
  if (localWake)
    writeFileSync(join(folder, "config.local.yaml"), `consumers: { coder: { wake: { ${localWake} } } }`);
  const settings = await resolveSettings({ config }, async () => "");
  return { folder, settings, ...settings.consumers.get("coder") };
}

test.for(["git@git.example:acme/app.git", "https://git.example/a,b.git", "file:///srv/app", "/srv/a:b"])(
  "%s is one entry, as it is written",
  async (url) => {
    const { wake, settings } = await load(`agent: claude, repository: "${url}"`);
    expect(wake.repository).toEqual([{ url, reviewState: "In Review" }]);
    expect(wakeRules(settings, "coder")).toEqual(wake.rules);
  },
);

test("a path is relative to the config, and in code to the working directory", async () => {
  const { folder, wake } = await load(
    `agent: claude, repository: [{ url: ./a:b, base: dev, teams: "A, B", setup: [npm, ci], review_state: QA }, { url: app }]`,
  );
  expect(wake.repository).toEqual([
    { url: join(folder, "a:b"), base: "dev", teams: ["A", "B"], setup: ["npm", "ci"], reviewState: "QA" },
    { url: join(folder, "app"), reviewState: "In Review" },
  ]);
  const coder = { wake: { agent: "codex", repository: { url: "app", labels: ["ui"] } } };
  const { consumers } = await resolveSettings({ consumers: { coder } }, async () => "");
  expect(consumers.get("coder").wake.repository).toEqual([
    { url: resolve("app"), labels: ["ui"], reviewState: "In Review" },
  ]);
});

test.for([
  ["exec: [x], repository: a", /repository: applies only to agent/],
  ["agent: claude, per: source, repository: a", /repository: needs a lane and a context for each issue/],
  ["agent: claude, context: false, repository: a", /repository: needs a lane and a context for each issue/],
  ["agent: claude, repository: --upload-pack=x", /repository: is not a repository's URL/],
  ["agent: claude, repository: [{ url: ' -x' }]", /repository.url: is not a repository's URL/],
  ['agent: claude, repository: "https://me:hunter2x@a\\nb"', /^(?!.*hunter2x).*is not a repository's URL/],
  ["agent: claude, repository: { base: main }", /repository.url: is not a repository's URL/],
  ["agent: claude, repository: { url: a, base: -f }", /repository.base: is not a branch's name/],
  ["agent: claude, repository: { url: a, base: 'a:b' }", /repository.base: is not a branch's name/],
  ["agent: claude, repository: { url: a, setup: npm ci }", /repository.setup: must be a list/],
  ["agent: claude, repository: [{ url: a, team: A }]", /repository.team: is not a known key/],
  ["agent: claude, repository: []", /repository: must have from 1 to 100 entries/],
])("%s is refused", async ([wake, message]) => {
  await expect(load(wake)).rejects.toThrow(message);
});

test("a URL that lacks a variable leaves the inbox readable", async () => {
  const { incomplete } = await load(`agent: claude, repository: "\${NO_SUCH_URL}"`);
  expect(incomplete).toBe(true);
});

test("the local file's receiver replaces the repository too", async () => {
  expect((await load("agent: claude, repository: a", "exec: [x]")).wake.repository).toBeUndefined();
});

test.for([
  ["https://alice:p%40ss-w0rd@git.example/app", "alice p%40ss-w0rd p@ss-w0rd", "alice [secret] [secret]"],
  ["https://alice:with/slash9@git.example/app", "with/slash9", "[secret]"],
  ["https://a-token-in-place-of-a-name@git.example/app", "a-token-in-place-of-a-name", "[secret]"],
  ["ssh://deploy@git.example:2222/app", "deploy 2222", "deploy 2222"],
])("the secrets of %s are redacted wherever they stand", async ([url, text, shown]) => {
  expect(redact((await load(`agent: claude, repository: "${url}"`)).settings, text)).toBe(shown);
});
