import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { SECOND } from "@linear-inbox/core";
import { ENDING, KILL_AFTER_SECONDS } from "./ending-script.js";
import { type Attempt, markOf } from "./mark.js";

export const SHELL = "/bin/sh";
/** From SIGTERM until the processes have been killed. */
export const ENDING_MS = KILL_AFTER_SECONDS * SECOND + 250;

/** Runs `script` in a session of its own, with the functions of `ENDING` and these variables. */
export function spawnEnding(script: string, variables: Record<string, string>): ChildProcess {
  return spawn(SHELL, ["-c", `${ENDING}\n${script}`, "linear-inbox-watcher"], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C", ...variables },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
}

/** False if the shell could not start, or was killed. */
async function runEnding(script: string, variables: Record<string, string>): Promise<boolean> {
  try {
    const [code] = await once(spawnEnding(script, variables), "exit");
    return code !== null;
  } catch {
    return false;
  }
}

export function signalGroup(group: number, signal: "SIGKILL" | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Ends the child's process group, and with a `mark` all its descendants. Resolves when they are gone. */
export async function endProcesses(child: ChildProcess, mark = ""): Promise<void> {
  const { pid, exitCode, signalCode } = child;
  if (pid === undefined || process.platform === "win32") return void child.kill();
  const reaped = exitCode === null && signalCode === null ? "0" : "1";
  if (!(await runEnding("end_processes", { group: `${pid}`, marks: mark, reaped })))
    signalGroup(pid, "SIGKILL");
}

export interface Abandoned extends Attempt {
  /** It ran in another container, whose processes cannot be seen from here. Its watcher is given time instead. */
  isElsewhere: boolean;
}

/**
 * Resolves when the commands that a dead process ran for these wakes are gone. Their watchers end them, and
 * this ends those whose watchers were killed too.
 */
export async function endAbandoned(wakes: readonly Abandoned[]): Promise<void> {
  if (wakes.length === 0 || process.platform === "win32") return;
  const variables = { group: "none", marks: wakes.map(markOf).join("|"), reaped: "1" };
  const hasRun = await runEnding("await_watchers; end_processes", variables);
  if (!hasRun || wakes.some(({ isElsewhere }) => isElsewhere)) await setTimeout(ENDING_MS);
}
