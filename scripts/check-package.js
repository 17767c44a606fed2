// Installs the package as users do, from a tarball and from a git URL, and runs the main job in each.
// It works on a copy of the checkout's files, committed or not, and changes nothing in the checkout.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { tool } from "./compile.js";
import { root } from "./fingerprint.js";

const TYPED_CONSUMER = `
import { type InboxRecord, type LinearData, linear, openInbox } from "linear-inbox";
import { linear as alone, type Source } from "linear-inbox/linear";
import { type Simulator, startSimulator } from "linear-inbox/testing";
import { webHandler } from "linear-inbox/web";

const simulator: Simulator = await startSimulator();
const source: Source<LinearData> = alone({ apiKey: simulator.apiKey, apiUrl: simulator.url });
const inbox = await openInbox({ sources: [source, linear({ name: "linear:work", apiKey: () => "key" })] });
for await (const record of (await inbox.consumer()).records()) {
  record satisfies InboxRecord<LinearData>;
  record.data.issue?.identifier satisfies string | undefined;
  // @ts-expect-error: the data is not \`any\`
  record.data.issue?.identifier satisfies number | undefined;
}
webHandler(inbox, { basePath: "/inbox" }) satisfies (request: Request) => Promise<Response>;
// @ts-expect-error: nor are the options
alone({ apiKey: 1 });
// @ts-expect-error: nor is the simulator
simulator.fail("no-such-fault");
`;

const MAIN_JOB = `
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { openInbox } from "linear-inbox";
import { linear } from "linear-inbox/linear";
import { startSimulator } from "linear-inbox/testing";
import { webHandler } from "linear-inbox/web";

const simulator = await startSimulator();
const { apiKey, url } = simulator;
writeFileSync("config.yaml", JSON.stringify({ sync: { linear: { enabled: true, api_key: apiKey, api_url: url } } }));
async function command(...args) {
  const { stdout } = await promisify(execFile)("node_modules/.bin/linear-inbox", [...args, "--json", "--config", "config.yaml"]);
  return JSON.parse(stdout);
}
const events = ({ records }) => records.map(({ event }) => event);

assert.equal((await command("sync")).runs[0].outcome, "baseline");
simulator.assign();
assert.equal((await command("sync")).runs[0].stored, 1);
assert.deepEqual(events(await command("read", "--ack")), ["assigned"]);
assert.deepEqual(events(await command("demo")), ["assigned", "mentioned", "commented"]);

const inbox = await openInbox({ database: "inbox.db", sources: [linear({ apiKey, apiUrl: url })] });
simulator.mention();
await inbox.sync();
assert.deepEqual(events(await (await inbox.consumer()).read({ ack: true })), ["mentioned"]);
const page = async (path) => (await webHandler(inbox)(new Request("http://localhost" + path))).text();
assert.match(await page("/"), /View in Linear/);
const [, script] = (await page("/")).match(/<script [^>]*src="(.*?)"/);
assert.match(await page(script), /Idiomorph/);
assert.match(await page("/metrics"), /linear_inbox_last_seq 2/);
await inbox.close();
assert.equal((await command("read")).unread, 0);
await simulator.close();
`;

const STRICT = {
  target: "es2023",
  lib: ["es2023"],
  module: "nodenext",
  types: ["node"],
  strict: true,
  skipLibCheck: false,
  noEmit: true,
};

const temp = mkdtempSync(join(tmpdir(), "linear-inbox-package-"));
const prebuilds = join(temp, "prebuilds");
const env = {
  ...process.env,
  // `npm run` passes on the checkout's silence, which would hide why an install failed.
  npm_config_loglevel: "warn",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  npm_config_better_sqlite3_local_prebuilds: prebuilds,
};

const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const say = (text) => console.log(`${text} (at ${Math.round(process.uptime())}s)`);

async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, timeout: 600_000 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/**
 * Where better-sqlite3 cannot download its binary, each of the four installs would compile it for over a minute.
 * Its installer looks in a local folder first, so the checkout's binary is offered there, and every install
 * script still runs. The name holds the version and the ABI: any other version is fetched or compiled as usual.
 */
async function offerSqliteBinary() {
  const folder = join(root, "node_modules", "better-sqlite3");
  const binary = "build/Release/better_sqlite3.node";
  if (!existsSync(join(folder, binary))) return;
  const target = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = join(prebuilds, `better-sqlite3-v${manifest(folder).version}-${target}.tar.gz`);
  mkdirSync(prebuilds);
  await run(folder, "tar", "-czf", archive, binary);
}

/** A repository with what a fresh clone has: no `dist` and no `node_modules`. */
async function copyCheckout() {
  const copy = join(temp, "repository");
  const listed = await run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  const files = listed.split("\0").filter((file) => file && existsSync(join(root, file)));
  for (const file of files) cpSync(join(root, file), join(copy, file));
  const settings = ["user.name=check", "user.email=check@example.com", "commit.gpgsign=false"];
  await run(copy, "git", "init");
  await run(copy, "git", "add", ".");
  await run(copy, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "-m", "Copy");
  return copy;
}

async function pack(copy) {
  await run(copy, "npm", "pack", "--pack-destination", temp);
  return join(temp, `linear-inbox-${manifest(copy).version}.tgz`);
}

async function check(name, spec) {
  const project = join(temp, name);
  mkdirSync(project);
  const write = (file, text) => writeFileSync(join(project, file), text);
  write("package.json", JSON.stringify({ private: true, type: "module" }));
  write("tsconfig.json", JSON.stringify({ compilerOptions: STRICT, files: ["consumer.ts"] }));
  write("consumer.ts", TYPED_CONSUMER);
  write("main-job.js", MAIN_JOB);

  await run(project, "npm", "install", spec, `@types/node@${manifest(root).devDependencies["@types/node"]}`);
  say(`${name}: installed`);
  const has = (path) => existsSync(join(project, "node_modules", "linear-inbox", path));
  for (const path of ["README.md", "LICENSE", "config.example.yaml", "docs", "examples"]) {
    assert.ok(has(path), `${name}: the package lacks ${path}`);
  }
  const notices = join(project, "node_modules", "linear-inbox", "dist", "bin", "THIRD-PARTY-LICENSES.txt");
  assert.match(readFileSync(notices, "utf8"), /^idiomorph /m);
  assert.ok(!has("packages"), `${name}: the package holds the private sources`);
  await run(project, process.execPath, "main-job.js");
  await run(project, process.execPath, tool("typescript", "tsc"));
  say(`${name}: the command and the library run the main job, and the types resolve`);
}

try {
  await offerSqliteBinary();
  const copy = await copyCheckout();
  // Both finish before the folder is removed, even if one fails.
  const results = await Promise.allSettled([
    pack(copy).then((tarball) => check("tarball", tarball)),
    check("git", `git+${pathToFileURL(copy)}`),
  ]);
  for (const { reason } of results.filter(({ status }) => status === "rejected")) {
    console.error(reason.message);
    process.exitCode = 1;
  }
} finally {
  rmSync(temp, { recursive: true, force: true });
}
