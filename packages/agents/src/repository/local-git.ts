import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { plain } from "@linear-inbox/command";
import { MINUTE } from "@linear-inbox/core";
import { oneLine } from "./one-line.js";

const TIME_LIMIT_MS = 10 * MINUTE;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_SAID_LENGTH = 400;

/** Every call of git has these. */
export const RUNS_NOTHING = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "submodule.recurse=false",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

export interface LocalCall {
  gitDir: string;
  /** Only for a command that must read or write the lane's files. */
  workTree?: string | undefined;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  input?: Buffer | undefined;
  /** Further variables. */
  variables?: Record<string, string> | undefined;
  /** Exit code 1 is an answer, and no failure. */
  mayDeny?: boolean | undefined;
}

/** What git said of a failure, on one line and without its progress. */
export function causeIn(stderr: string): string {
  const lines = plain(stderr)
    .split("\n")
    .map((line) => line.trim())
    .filter(
      (line) =>
        line && !/^(remote: )?(hint:|Total \d|Delta comp|\w+ (objects|deltas):)|^(To|From) /.test(line),
    );
  return oneLine(lines.join(" "), MAX_SAID_LENGTH);
}

/**
 * Runs git with none of the user's settings, so an attribute can name no filter or driver that exists.
 * The output has one character for each byte, since a file's name need not be UTF-8.
 */
export function localGit(args: string[], call: LocalCall): Promise<{ out: string; denied: boolean }> {
  const { gitDir, workTree = gitDir, env, signal, input, variables, mayDeny } = call;
  const options = {
    cwd: gitDir,
    env: {
      PATH: env.PATH,
      HOME: env.HOME,
      LC_ALL: "C",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: devNull,
      GIT_LITERAL_PATHSPECS: "1",
      ...variables,
    },
    encoding: "buffer",
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIME_LIMIT_MS,
    signal,
  } as const;
  const argv = [`--git-dir=${gitDir}`, `--work-tree=${workTree}`, ...RUNS_NOTHING, ...args];
  return new Promise((resolve, reject) => {
    const child = execFile("git", argv, options, (error, stdout, stderr) => {
      const denied = Boolean(mayDeny) && error?.code === 1;
      if (!error || denied) return resolve({ out: stdout.toString("latin1"), denied });
      const cause = causeIn(stderr.toString()) || (error.killed ? "it took too long" : error.code);
      reject(new Error(`git ${args[0]} failed: ${cause}`));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

export const bytesOf = (output: string): Buffer => Buffer.from(output, "latin1");
export const textOf = (output: string): string => bytesOf(output).toString();
export const listIn = (output: string): string[] => output.split("\0").filter(Boolean);
