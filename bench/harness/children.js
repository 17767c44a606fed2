import assert from "node:assert/strict";
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../../dist/bin/linear-inbox.js", import.meta.url));
export const script = (name) => fileURLToPath(new URL(`../processes/${name}`, import.meta.url));

/** Nothing of the user's is passed on: no real key, no config and no Node flags. */
export const CLEAN_ENV = { PATH: process.env.PATH };

export function endWith(scope, child) {
  const exited = once(child, "exit");
  scope.defer(() => {
    child.kill("SIGKILL");
    return exited;
  });
}

/** Starts a script that calls `serve`, and returns a function that calls its methods. */
export function startChild(scope, name) {
  const child = fork(script(name), { env: CLEAN_ENV, execArgv: [], stdio: ["ignore", 2, 2, "ipc"] });
  endWith(scope, child);
  const calls = new Map();
  let lastId = 0;
  child.on("message", ({ id, result, error }) => {
    const { resolve, reject } = calls.get(id);
    calls.delete(id);
    if (error) reject(new Error(error));
    else resolve(result);
  });
  child.on("exit", () => {
    for (const { reject } of calls.values()) reject(new Error(`${name} ended`));
  });
  return (method, ...args) =>
    new Promise((resolve, reject) => {
      calls.set(++lastId, { resolve, reject });
      child.send({ id: lastId, method, args }, (error) => error && reject(error));
    });
}

/** Runs Node to its end, and gives the whole process's time, peak memory and output. */
export async function runProcess(args) {
  const started = performance.now();
  const child = spawn(process.execPath, ["--require", script("exit-probe.cjs"), ...args], {
    env: CLEAN_ENV,
    stdio: ["ignore", "pipe", "inherit", "pipe"],
  });
  const [stdout, peakKiB, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stdio[3]),
    once(child, "exit"),
  ]);
  const ms = performance.now() - started;
  assert.equal(code, 0, `${args[0]} failed: ${stdout}`);
  return { ms, peakMiB: Number(peakKiB) / 1024, output: JSON.parse(stdout) };
}
