import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { linear, openInbox } from "linear-inbox";
import { makeRepository, pathOf } from "../harness/big-repository.js";
import { startLinear } from "../harness/linear.js";
import { figure, interleave, ratio, series, timed } from "../harness/measure.js";
import { until } from "../harness/until.js";

export const title = "a new lane's checkout of a repository";

const TOGETHER = 8;
const RESULT = JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Done." });

const git = (...args) => promisify(execFile)("git", args);

function setVariable(scope, name, value) {
  const before = process.env[name];
  scope.defer(() => {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  });
  process.env[name] = value;
}

export async function measure({ quick, scope }) {
  const size = quick ? { files: 500, commits: 100 } : { files: 5000, commits: 1000 };
  const [remote, clone, trees, workdir, bin, marks] = Array.from({ length: 6 }, () => scope.folder());
  const addCommit = makeRepository(remote, size);
  const [url, lastFile] = [`file://${remote}`, pathOf(size.files - 1)];
  const client = `#!/bin/sh\ntest -f ${lastFile} && : >"${marks}/$LINEAR_INBOX_ISSUE"\ncat >/dev/null\necho '${RESULT}'\n`;
  writeFileSync(join(bin, "claude"), client, { mode: 0o755 });
  setVariable(scope, "PATH", bin + delimiter + process.env.PATH);

  const { account, call } = await startLinear(scope, { quota: false });
  const wake = {
    agent: "claude",
    sandbox: false,
    repository: url,
    workdir,
    concurrency: TOGETHER,
    coalesce: 0,
  };
  const options = { database: scope.file(), sources: [linear(account)], consumers: { coder: { wake } } };

  /** Gives the time from the commit of the assignments to the start of the last client. */
  async function startLanes(inbox, count) {
    addCommit();
    const issues = await call("assign", count);
    let storedAt;
    await inbox.sync({ wake: false, onProgress: () => (storedAt = Date.now()) });
    const files = issues.map((issue) => join(marks, issue));
    await until("the clients", () => files.every(existsSync), 100);
    // The next round must not share the machine with the end of this one.
    await until("the answers", async () => (await call("answers")) === readdirSync(marks).length, 100);
    return Math.max(...files.map((file) => statSync(file).mtimeMs)) - storedAt;
  }

  async function start() {
    const inbox = await openInbox(options);
    scope.defer(() => inbox.close());
    await inbox.sync();
    inbox.start({ poll: false });
    return inbox;
  }

  const inbox = await start();
  const first = await startLanes(inbox, 1);
  await git("clone", "--quiet", "--no-checkout", url, clone);
  async function bare() {
    addCommit();
    const name = `tree-${readdirSync(trees).length}`;
    const ms = await timed(async () => {
      await git("-C", clone, "fetch", "--quiet");
      await git("-C", clone, "worktree", "add", "--quiet", "-b", name, join(trees, name), "origin/main");
    });
    assert.ok(existsSync(join(trees, name, lastFile)));
    return ms;
  }
  const times = await interleave(
    { rounds: quick ? 3 : 11, warmUp: 1 },
    { lane: () => startLanes(inbox, 1), bare },
  );
  await inbox.close();

  const trace = scope.file("trace");
  setVariable(scope, "GIT_TRACE", trace);
  const together = await startLanes(await start(), TOGETHER);
  const fetches = readFileSync(trace, "utf8").match(/built-in: git upload-pack/g)?.length;
  assert.ok(fetches, "the remote was not asked");

  const lane = series("stored to the client's start, in a further lane", "ms", times.lane);
  const baseline = series("git fetch and git worktree add", "ms", times.bare);
  return {
    method: `From the commit of an assignment to the start of a stand-in client that finds the files, with no sandbox.
      The remote is on this disk, has ${size.files} files and ${size.commits} commits, and gains one before each sample.
      Fetches are counted as the starts of upload-pack in git's own trace.`,
    series: [lane, baseline],
    figures: [
      ratio("a further lane / bare git", lane, baseline, { atMost: 1.5 }),
      figure(`fetches for ${TOGETHER} lanes that start together`, fetches, "", { atMost: 1 }),
      figure(`the last of those ${TOGETHER} is ready`, together, "ms"),
      figure("the first lane, with the whole fetch", first, "ms"),
    ],
  };
}
