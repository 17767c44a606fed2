import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SimulatorOptions } from "@linear-inbox/simulator";
import { expect, test } from "vitest";
import { type Finished, newSandbox } from "../../../test/support/command.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

const oauth = { client_id: "${APP_ID}", client_secret: "${APP_SECRET}" };

async function install(options?: SimulatorOptions) {
  const simulator = await newSimulator(options);
  const app = simulator.oauth.addApp(simulator.viewer);
  const sandbox = newSandbox();
  Object.assign(sandbox.env, { APP_ID: app.clientId, APP_SECRET: app.clientSecret });
  const linear = { enabled: true, api_url: simulator.url, oauth };
  const configure = (rest: object = {}, name = "config.yaml") =>
    sandbox.write(name, { sync: { linear }, ...rest });

  /** Looks in what was printed, and in each database with its journal. */
  function expectNoSecrets(results: Finished[]): void {
    const databases = readdirSync(sandbox.folder).filter((name) => /\.db(-wal)?$/.test(name));
    expect(databases).not.toEqual([]);
    const texts = [
      ...results.map(({ stdout, stderr }) => stdout + stderr),
      ...databases.map((name) => readFileSync(join(sandbox.folder, name), "latin1")),
    ];
    const secrets = [app.clientSecret, ...app.tokens];
    expect(secrets.filter((secret) => texts.some((text) => text.includes(secret)))).toEqual([]);
  }
  return { ...sandbox, simulator, app, configure, expectNoSecrets };
}

test("eight processes that start at once with no token ask for one, and each stores everything", async () => {
  const { simulator, folder, configure, run, expectNoSecrets } = await install({ latencyMs: 500 });
  const keys = [simulator.delegate(), simulator.delegate()].map(({ issue }) => issue.identifier);
  // With one database, its lease would let only one of them poll.
  const names = Array.from({ length: 8 }, (_, at) => `inbox-${at}`);
  const configs = names.map((name) => configure({ database: `${name}.db` }, `${name}.yaml`));
  const results = await Promise.all(
    configs.map((config) => run(["sync", "--since", "1h", "--verbose", "--config", config])),
  );
  expect(results.map(({ code }) => code)).toEqual(Array(8).fill(0));
  expect(simulator.oauth.attempts).toBe(1);
  expect(simulator.requests.filter(({ status }) => status !== 200)).toEqual([]);
  expect(readdirSync(join(folder, "state/linear-inbox/tokens"))).toHaveLength(1);
  expectNoSecrets(results);
  for (const name of names) {
    const inbox = await newInbox({ location: join(folder, `${name}.db`) });
    const { records } = await (await inbox.consumer("inbox")).read();
    expect(records.map(({ data }) => data.issue.identifier).sort()).toEqual(keys.sort());
  }
});

test("a wrong secret and an endpoint that is down are named with their fix, and nothing is lost", async () => {
  const { simulator, app, configure, run, expectNoSecrets } = await install();
  configure();
  const results = [await run("sync")];
  simulator.delegate();
  const wrong = { env: { APP_SECRET: `${app.clientSecret}0` } };
  async function say(command: string, options = {}): Promise<string> {
    const result = await run(command, options);
    results.push(result);
    return result.stdout + result.stderr;
  }

  for (const command of ["sync", "status", "doctor"])
    expect(await say(command, wrong)).toMatch(
      /client id or client secret.*Copy client_id and client_secret/s,
    );
  expect(simulator.oauth.attempts).toBe(3);

  simulator.revokeKey(app.tokens[0]);
  simulator.oauth.fail("outage");
  // The mended secret ends the backoff, so this `sync` needs no --force.
  for (const command of ["sync", "status", "doctor"])
    expect(await say(command)).toMatch(/token endpoint is unavailable.*oauth\.token_url/s);
  expect(simulator.oauth.attempts).toBe(5);

  simulator.oauth.recover();
  expect(await say("sync --force --json")).toMatch(/"stored": ?1\b/);
  expectNoSecrets(results);
});

test("a delegation wakes an agent, which inherits no secret and cannot post one", async () => {
  const { simulator, app, folder, env, configure, run, start, write, expectNoSecrets } = await install();
  env.COPY = `secret=${app.clientSecret}`;
  write("secret.txt", app.clientSecret);
  const script =
    'env > env.txt; echo Done; cat secret.txt; echo; cat "$XDG_STATE_HOME"/*/tokens/*.json | tee token.txt';
  const wake = { exec: ["sh", "-c", script], per: "issue", feedback: ["reply"] };
  configure({ consumers: { coder: { wake } } });
  const results = [await run("sync")];
  simulator.delegate();
  const daemon = start("run --verbose");
  await expect.poll(() => simulator.comments.length).toBe(1);
  results.push(await daemon.stop());

  expect(simulator.comments[0]).toMatchObject({
    body: expect.stringMatching(/^Done\n\[secret\]\n.*"value":"\[secret\]"/),
    user: { id: app.user.id },
  });
  expect(readFileSync(join(folder, "token.txt"), "utf8")).toContain(app.tokens[0]);
  const inherited = readFileSync(join(folder, "env.txt"), "utf8");
  expect(inherited).toContain("LINEAR_INBOX_ISSUE=");
  expect(inherited).not.toContain(app.clientSecret);
  expect(simulator.oauth.attempts).toBe(1);
  expectNoSecrets(results);
});
