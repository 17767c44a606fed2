import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { stringify } from "yaml";
import { CLEAN_ENV, COMMAND, endWith, script } from "./children.js";

/** The built `run` command with this config. `ask` takes a question of processes/usage-probe.cjs. */
export function startDaemon(scope, settings, nodeFlags = []) {
  const config = scope.file("config.yaml");
  writeFileSync(config, stringify(settings, { aliasDuplicateObjects: false }));
  const child = fork(COMMAND, ["run", "--config", config], {
    env: CLEAN_ENV,
    execArgv: [...nodeFlags, "--expose-gc", "--require", script("usage-probe.cjs")],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  endWith(scope, child);
  const assertRunning = () => assert.equal(child.exitCode ?? child.signalCode, null, "the daemon ended");
  return {
    assertRunning,
    stop(signal = "SIGTERM") {
      assertRunning();
      child.kill(signal);
      return once(child, "exit");
    },
    async ask(question) {
      assertRunning();
      child.send(question);
      return (await once(child, "message"))[0];
    },
  };
}
