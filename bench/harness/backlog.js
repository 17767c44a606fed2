import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { storedKeys } from "./bare-sqlite.js";
import { runProcess, script } from "./children.js";
import { startLinear } from "./linear.js";
import { scoped } from "./scope.js";

/** An inbox takes its baseline, and `count` comments follow. Each `catchUp` starts from a copy of that inbox. */
export async function startBacklog(scope, count) {
  const { account, call } = await startLinear(scope, { cutOffBytes: false, quota: false });
  const sync = (database) => runProcess([script("one-sync.js"), account.apiUrl, account.apiKey, database]);
  const baseline = scope.file();
  assert.equal((await sync(baseline)).output.run.outcome, "baseline");
  const comments = await call("backlog", count);
  const keys = comments.map((id) => `comment:${id}`);

  const catchUp = () =>
    scoped(async (trial) => {
      const database = trial.file();
      copyFileSync(baseline, database);
      await call("takeRequests");
      const { output, peakMiB } = await sync(database);
      assert.equal(output.run.outcome, "ok");
      assert.deepEqual(storedKeys(database), keys);
      return { ms: output.ms, peakMiB, requests: await call("takeRequests") };
    });
  return { account, call, comments, catchUp };
}
