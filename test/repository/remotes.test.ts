import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { addressOf } from "../../packages/agents/src/repository/address.js";
import { remoteGit } from "../../packages/agents/src/repository/remote-git.js";
import { HANG_ONCE, newSite, PUBLISH, until } from "./site.js";

const PASSWORD = "s3cr@t word";
const TOKEN = "t0ken".repeat(8);

/** Serves the site's repositories over HTTP, to whoever has the password. */
async function serve(site) {
  const remote = { mode: "up", fetches: 0, host: "" };
  const server = createServer(async (request, response) => {
    if (remote.mode === "silent") return;
    if (remote.mode === "down") return void request.socket.destroy();
    if (
      ![`pat:${PASSWORD}`, `${TOKEN}:`].some(
        (login) => request.headers.authorization === `Basic ${btoa(login)}`,
      )
    )
      return void response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [, service] = /git-(\w+-pack)$/.exec(request.url);
    if (remote.mode === "read-only" && service === "receive-pack") return void response.writeHead(403).end();
    const isFirst = request.method === "GET";
    if (isFirst && service === "upload-pack") remote.fetches++;
    response.writeHead(200, {
      "content-type": `application/x-git-${service}-${isFirst ? "advertisement" : "result"}`,
    });
    const line = `# service=git-${service}\n`;
    if (isFirst) response.write(`${(line.length + 4).toString(16).padStart(4, "0")}${line}0000`);
    const git = spawn("git", [
      service,
      "--stateless-rpc",
      ...(isFirst ? ["--advertise-refs"] : []),
      site.path("remote.git"),
    ]);
    request.pipe(git.stdin.on("error", () => {}));
    git.stdout.pipe(response);
    await text(git.stderr);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  remote.host = `127.0.0.1:${server.address().port}`;
  const url = `http://pat:${encodeURIComponent(PASSWORD)}@${remote.host}/app.git`;
  site.configure({ url, publish: PUBLISH, setup: ["sh", "-c", 'env > "$SITE/work/setup-env"'] });
  return remote;
}

test("a URL's password is used, and is in nothing that is kept, shown or given to a command", async () => {
  const site = await newSite();
  const remote = await serve(site);
  site.sh("git config --global credential.helper store");
  const issue = await site.first("env > env");
  expect(site.files()).toEqual(["a.txt", "env"]);
  expect((await site.run("doctor")).stdout).toContain(`http://${remote.host}/app.git can be read`);
  remote.mode = "down";
  await site.followUp(issue, "touch b");
  const { stdout, stderr } = await site.run("doctor");
  expect(stdout).toContain(`http://${remote.host}/app.git cannot be read`);
  expect(stdout).toContain("is not yet pushed");
  expect(stdout + stderr + site.answers()).not.toContain("s3cr");
  expect(site.sh("grep -rl s3cr work home inbox.db* || true")).toBe("");
});

test("a token in the place of the user is used, and is in none of git's arguments", async () => {
  const site = await newSite();
  const remote = await serve(site);
  site.configure({ url: `http://${TOKEN}@${remote.host}/app.git` });
  site.env.GIT_TRACE2 = site.path("git.log");
  expect((await site.run("doctor")).stdout).toContain("can be read and pushed to");
  expect(site.sh("grep -c ' start .*ls-remote' git.log").trim()).not.toBe("0");
  expect(site.sh("grep -c t0ken git.log || true").trim()).toBe("0");
});

test("a URL's password is not given to a host that the remote redirects to", async () => {
  const site = await newSite();
  const remote = await serve(site);
  const moved = createServer(({ url }, response) =>
    response.writeHead(302, { location: `http://${remote.host}${url}` }).end(),
  ).listen(0, "127.0.0.1");
  await once(moved, "listening");
  onTestFinished(() => void moved.close().closeAllConnections());
  site.configure({
    url: `http://pat:${encodeURIComponent(PASSWORD)}@127.0.0.1:${moved.address().port}/a.git`,
  });
  expect((await site.run("doctor")).stdout).toMatch(/cannot be read.*prompts disabled/);
  expect(remote.fetches).toBe(0);
});

test("a remote that asks for a password holds the request until the user's helper has one", async () => {
  const site = await newSite();
  const remote = await serve(site);
  site.configure({ url: `http://${remote.host}/app.git` });
  await site.first("touch b");
  expect(site.turns()).toBe(0);
  expect(await site.problems()).toEqual([expect.stringMatching(/cannot be fetched.*prompts disabled/)]);
  site.sh(`git config --global credential.helper '!printf "username=pat\\npassword=${PASSWORD}\\n" #'`);
  await site.sync();
  expect(site.files()).toEqual(["a.txt", "b"]);
});

test("a remote that is down at a follow-up loses nothing, and the push needs no agent", async () => {
  const site = await newSite();
  const remote = await serve(site);
  const issue = await site.first("true");
  remote.mode = "down";
  await site.followUp(issue, "touch b");
  expect(site.answers().at(-1)).toContain("not yet pushed");
  expect([site.reviews(), issue.attachments]).toEqual([0, []]);
  remote.mode = "up";
  await site.sync();
  await site.sync();
  expect([site.files(), site.turns(), site.reviews(), issue.attachments.length]).toEqual([
    ["a.txt", "b"],
    2,
    1,
    1,
  ]);
  expect(await site.problems()).toEqual([]);
});

test("a late push links and moves its issue after its record has been removed", async () => {
  const site = await newSite();
  const remote = await serve(site);
  const issue = await site.first("true");
  remote.mode = "down";
  await site.followUp(issue, "touch b");
  expect((await site.run("purge --yes")).code).toBe(0);
  remote.mode = "up";
  await site.sync();
  expect([site.files(), site.reviews(), issue.attachments.length]).toEqual([["a.txt", "b"], 1, 1]);
});

test("a conflict that a late push finds is told once, on its own issue", async () => {
  const site = await newSite();
  site.script("remote.git/hooks/pre-receive", "#!/bin/sh\nexit 1");
  site.willRun(`[ "$LINEAR_INBOX_SEQ" = 1 ] || echo mine > b`);
  const [, issue] = [site.assign(), site.assign()];
  await site.sync();
  rmSync(site.path("remote.git/hooks/pre-receive"));
  const file = site.sh(`ls work/.repositories/lanes/${issue.identifier}-*`);
  const state = JSON.parse(site.read(file));
  site.sh(`person ${state.branch} 'echo theirs > b'`);
  // As after the database was replaced: the record is now another issue's.
  site.write(file, JSON.stringify({ ...state, issue: { ...state.issue, seq: 1 } }));
  await site.sync();
  await site.sync();
  const told = site.sim.comments.filter(({ body }) => /conflicts .* in `b`/.test(body));
  expect(told.map(({ url }) => url)).toEqual([expect.stringContaining(issue.identifier)]);
  expect(await site.problems()).toEqual([expect.stringContaining("conflicts")]);
});

test("a repository that is down holds up no issue of another", async () => {
  const site = await newSite();
  site.configure([{ url: "./missing.git", labels: ["old"] }, { url: "./remote.git" }], { concurrency: 1 });
  await site.first("touch b", { labels: ["old"] });
  site.assign();
  const daemon = site.start("run");
  await until(() => site.branches().length === 1);
  await daemon.stop();
});

test("run tries a refused push again by itself", async () => {
  const site = await newSite();
  site.script("remote.git/hooks/pre-receive", '#!/bin/sh\nrm "$0"; exit 1');
  site.willRun("touch b");
  const issue = site.assign();
  site.start("run");
  await until(() => site.reviews() === 1);
  expect(site.answers()).toEqual([expect.stringContaining("not yet pushed")]);
  expect([site.files(), site.turns(), issue.attachments.length]).toEqual([["a.txt", "b"], 1, 1]);
});

test("a publish that failed is run again, and the issue is moved only once", async () => {
  const site = await newSite({ publish: ["sh", "-c", "cat link"] });
  const issue = await site.first("touch b");
  expect(await site.problems()).toEqual([expect.stringContaining("publish failed")]);
  site.write("link", "Opened\nhttps://example.com/1\n");
  await site.sync();
  expect([issue.attachments.length, site.reviews(), await site.problems()]).toEqual([1, 1, []]);
  await site.followUp(issue, 'touch c; rm "$SITE/link"');
  await site.followUp(issue, 'echo https://example.com/2 > "$SITE/link"');
  expect([issue.attachments.length, site.reviews(), await site.problems()]).toEqual([2, 1, []]);
});

test("git is ended when a remote accepts the connection and says nothing", async () => {
  const site = await newSite();
  const remote = await serve(site);
  remote.mode = "silent";
  const address = addressOf(`http://${remote.host}/app.git`);
  const call = {
    address,
    gitDir: site.path("remote.git"),
    env: site.env,
    signal: new AbortController().signal,
  };
  await expect(remoteGit(["ls-remote", address.given], { ...call, silenceMs: 300 })).rejects.toThrow(
    "did not answer",
  );
});

test("eight lanes that start together make one fetch", async () => {
  const site = await newSite();
  const remote = await serve(site);
  site.configure(
    { url: `http://pat:${encodeURIComponent(PASSWORD)}@${remote.host}/app.git` },
    { concurrency: 8 },
  );
  site.willRun("touch b");
  for (let count = 0; count < 8; count++) site.assign();
  await site.sync();
  expect([remote.fetches, site.branches().length]).toEqual([1, 8]);
});

test("doctor names a base that the remote lacks, and a remote that takes no push", async () => {
  const site = await newSite();
  const remote = await serve(site);
  remote.mode = "read-only";
  site.configure([
    { url: "./remote.git", base: "trunk", teams: ["A"] },
    { url: "./remote.git", teams: ["B"] },
    { url: `http://pat:${encodeURIComponent(PASSWORD)}@${remote.host}/app.git` },
  ]);
  const before = site.remote("for-each-ref");
  const { stdout } = await site.run("doctor");
  expect(stdout).toContain("has no branch trunk");
  expect(stdout).toContain("remote.git can be read and pushed to");
  expect(stdout).toMatch(/app\.git cannot be pushed to: .*403/);
  expect(site.remote("for-each-ref")).toBe(before);
});

test.for([
  ["SIGKILL", "before", "fetch"],
  ["SIGKILL", "before", "read-tree"],
  ["SIGKILL", "during", "setup"],
  ["SIGKILL", "before", "update-index"],
  ["SIGKILL", "after", "commit-tree"],
  ["SIGKILL", "before", "push"],
  ["SIGKILL", "after", "push"],
  ["SIGTERM", "after", "push"],
  ["SIGKILL", "during", "publish"],
  ["SIGTERM", "during", "publish"],
] as const)("%s %s %s is finished once by the next start", async ([signal, when, step]) => {
  const hangIn = (name: string) => (step === name ? HANG_ONCE : "true");
  const site = await newSite({
    setup: ["sh", "-c", `[ ! -e half ] && touch half && { ${hangIn("setup")}; }`],
    publish: ["sh", "-c", `${hangIn("publish")}; ${PUBLISH[2]}`],
  });
  const git = site.sh("command -v git");
  const wait = HANG_ONCE.replace("sleep 100", "while kill -0 $PPID; do sleep 0.1; done; exit 1").replaceAll(
    "$SITE",
    site.folder,
  );
  const act = when === "after" ? `${git} "$@"; ${wait}; exit` : wait;
  site.script("bin/git", `#!/bin/sh\ncase " $* " in *" ${step} "*) ${act} ;; esac\nexec ${git} "$@"`);
  site.willRun("echo line >> b");
  const issue = site.assign();
  const daemon = site.start("run");
  await until(() => existsSync(site.path("hung")));
  await daemon.stop(signal);
  rmSync(site.path("bin/git"));
  const next = site.start("run");
  await until(() => site.answers().length > 0 && site.reviews() > 0 && issue.attachments.length > 0);
  await next.stop();
  await site.sync();
  expect([site.show("b"), site.files(), site.authors().length, site.turns()]).toEqual([
    "line",
    ["a.txt", "b"],
    1,
    1,
  ]);
  expect([site.reviews(), site.read("published")]).toEqual([1, `${site.branches()[0]}\n`]);
  expect(site.answers()).toEqual([expect.stringMatching(/^Done\.\n\nPushed to/)]);
});
