import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSchema, POSTGRES_URL } from "../../../test/support/postgres.js";
import { newSimulator } from "../../../test/support/simulator.js";

test.runIf(POSTGRES_URL)(
  "a machine that dies with every place taken keeps only its own lanes waiting",
  { timeout: 120_000 },
  async () => {
    const simulator = await newSimulator();
    const { configure, run, start, folder } = newSandbox();
    const exec = ["sh", "-c", "echo $LINEAR_INBOX_ISSUE >> started; sleep 100"];
    const consumers = { coder: { wake: { exec, per: "issue", coalesce: "0s" } } };
    configure(simulator, { schedule: "1s" }, { database: newSchema(), consumers });
    const log = join(folder, "started");
    const started = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").sort() : []);
    await run("sync");
    const issues = [1, 2, 3].map(() => simulator.assign({ issue: simulator.addIssue() }).issue);

    // Processes with different temporary folders cannot see each other's locks.
    const TMPDIR = join(folder, "elsewhere");
    mkdirSync(TMPDIR);
    const dying = start("run", { env: { TMPDIR } });
    await expect.poll(started).toHaveLength(3);
    await dying.stop("SIGKILL");

    simulator.mention({ issue: issues[0] });
    issues.push(simulator.assign({ issue: simulator.addIssue() }).issue);
    start("run");
    await expect.poll(started, { timeout: 90_000 }).toEqual(issues.map(({ identifier }) => identifier));
  },
);
