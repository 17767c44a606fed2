import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { setImmediate, setTimeout } from "node:timers/promises";
import { SECOND } from "@linear-inbox/core";
import { ENDING_MS, endProcesses, signalGroup } from "./end-processes.js";
import { markIn } from "./mark.js";
import { type Group, type GroupOptions, spawnGroup, startFailure } from "./process-group.js";

export interface Command extends Omit<GroupOptions, "limitMs" | "mark"> {
  input: string;
  /** When its caller will abort it, at the latest. */
  timeoutMs: number;
  /** Ends the command and everything that it started. */
  signal: AbortSignal;
  /** Gets all of standard output as it comes. */
  onStdout?: ((text: string) => void) | undefined;
  onStderr?: ((text: string) => void) | undefined;
}

export interface Exit {
  /** Null if a signal ended it. */
  code: number | null;
  signal: string | null;
  /** The last part of each stream. */
  stdout: string;
  stderr: string;
  /** There was more standard output than was kept. */
  overflowed: boolean;
}

/** The program never ran. */
export class NotStarted extends Error {}

const MAX_OUTPUT_LENGTH = 64 * 1024;
const MAX_SAID_LENGTH = 500;
/** For a filter to pass on the last output. It is not for ever, since a background job holds the same pipe. */
const FILTER_MS = 5 * SECOND;
/** For a process that is just leaving the group, or has a last line for standard error. */
const SETTLE_MS = 100;

/** Gives a function that returns the last part of the stream so far. */
function keepEnd(stream: Readable): () => { text: string; overflowed: boolean } {
  let kept = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    kept = (kept + text).slice(-MAX_OUTPUT_LENGTH - 1);
  });
  return () => {
    const overflowed = kept.length > MAX_OUTPUT_LENGTH;
    // The word that was cut may be the end of a secret, which would not be known for one.
    return { text: overflowed ? kept.slice(1).replace(/^\S{0,4096}/, "") : kept, overflowed };
  };
}

/** Waits for the end of a stream, but no longer than `ms` or until `signal` aborts. */
async function awaitEnd(stream: Readable, ms: number, signal?: AbortSignal): Promise<void> {
  if (stream.readableEnded) return;
  const over = new AbortController();
  await Promise.race([
    finished(stream, { writable: false, ...(signal && { signal }) }),
    // After one more turn of the loop, what is already in the pipe has been read.
    setTimeout(Math.max(ms, 0), undefined, over).then(() => setImmediate()),
  ]).catch(() => {});
  over.abort();
}

/** Resolves when the command has exited, its output has been read and its processes are gone. */
async function awaitCommand(
  child: ChildProcessWithoutNullStreams,
  mark: string,
  { signal, timeoutMs }: Command,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  let ending: Promise<void> | undefined;
  const endAll = (): void => {
    ending = endProcesses(child, mark);
  };
  if (signal.aborted) endAll();
  else signal.addEventListener("abort", endAll);
  const hasGroup = (): boolean => !ending && child.pid !== undefined && signalGroup(child.pid, 0);
  try {
    await once(child, "exit");
    // A command that has finished must not run into its timeout here.
    const spareMs = deadline - performance.now() - SECOND / 2;
    await awaitEnd(child.stdout, Math.min(FILTER_MS, spareMs), signal);
    if (hasGroup()) await setTimeout(SETTLE_MS);
    if (hasGroup()) await endProcesses(child);
    await ending;
    await Promise.all([awaitEnd(child.stdout, SETTLE_MS), awaitEnd(child.stderr, SETTLE_MS)]);
  } finally {
    signal.removeEventListener("abort", endAll);
    await ending;
  }
}

/**
 * Runs a command in a process group of its own, with `input` on standard input. No shell reads `argv`.
 * When it resolves the group is gone, and after an abort so is every other descendant.
 */
export async function runCommand(command: Command): Promise<Exit> {
  const { argv, cwd, env, input, timeoutMs, onStdout, onStderr } = command;
  const notStarted = (error: unknown): NotStarted => new NotStarted(`${argv[0]} could not start: ${error}`);
  const mark = markIn(env);
  let group: Group | undefined;
  let exit: Exit;
  try {
    group = spawnGroup({ argv, cwd, env, mark, limitMs: Math.max(timeoutMs, 0) + ENDING_MS });
    const { child } = group;
    // This rejects with the reason.
    if (child.pid === undefined) await once(child, "spawn");
    const [readStdout, readStderr] = [keepEnd(child.stdout), keepEnd(child.stderr)];
    if (onStdout) child.stdout.on("data", onStdout);
    if (onStderr) child.stderr.on("data", onStderr);
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(input);
    await awaitCommand(child, mark, command);
    const { text: stdout, overflowed } = readStdout();
    exit = { code: child.exitCode, signal: child.signalCode, stdout, stderr: readStderr().text, overflowed };
  } catch (error) {
    throw notStarted(error);
  } finally {
    group?.dismissWatcher?.();
    for (const stream of group?.child.stdio ?? []) stream?.destroy();
  }
  const failure = startFailure(exit.code, exit.stderr);
  if (failure) throw notStarted(failure);
  return exit;
}

/** How a command ended, with the last of its standard error. */
export function describeExit({ code, signal, stderr }: Exit): string {
  const whole = stderr.trim();
  // No half of a word is kept: half a secret would not be known for one.
  const said = whole.length > MAX_SAID_LENGTH ? whole.slice(-MAX_SAID_LENGTH).replace(/^\S*/, "…") : whole;
  return `${code === null ? `ended by ${signal}` : `exit ${code}`}${said && `: ${said}`}`;
}
