import { SECOND } from "@linear-inbox/core";
import { type GroupOptions, spawnGroup, startFailure } from "./process-group.js";

export interface Command extends Omit<GroupOptions, "limitMs"> {
  input: string;
  /** When its caller will abort it, at the latest. */
  timeoutMs: number;
  /** Ends the command and everything that it started. */
  signal: AbortSignal;
  /** Gets all of standard output as it comes. */
  onStdout?: ((text: string) => void) | undefined;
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
  /** The first part of standard output. */
  stdoutStart: string;
}

/** The program never ran. */
export class NotStarted extends Error {}

const MAX_OUTPUT_LENGTH = 64 * 1024;
const MAX_SAID_LENGTH = 500;
const KILL_AFTER_MS = 2000;
/** Something that the command left running may hold its pipes open for ever. */
const DRAIN_MS = 200;

/** Runs a command in a process group of its own, with `input` on standard input. No shell reads `argv`. */
export function runCommand({ argv, cwd, env, input, timeoutMs, signal, onStdout }: Command): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const [program] = argv;
    const notStarted = (error: unknown): void =>
      reject(new NotStarted(`${program} could not start: ${error}`));
    let child: ReturnType<typeof spawnGroup>;
    try {
      child = spawnGroup({ argv, cwd, env, limitMs: timeoutMs + KILL_AFTER_MS + SECOND / 2 });
    } catch (error) {
      return notStarted(error);
    }
    child.on("error", notStarted);
    const { pid } = child;
    if (pid === undefined) return;

    const output = { stdout: "", stderr: "", stdoutStart: "", overflowed: false };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        const all = output[name] + text;
        if (name === "stdout" && !output.overflowed) output.stdoutStart = all.slice(0, MAX_OUTPUT_LENGTH);
        output.overflowed ||= name === "stdout" && all.length > MAX_OUTPUT_LENGTH;
        output[name] = all.slice(-MAX_OUTPUT_LENGTH);
      });
    }
    if (onStdout) child.stdout.on("data", onStdout);
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(input);

    const killGroup = (name: NodeJS.Signals): void => {
      try {
        process.kill(-pid, name);
      } catch {
        child.kill(name);
      }
    };

    let timer: NodeJS.Timeout | undefined;
    const terminate = (): void => {
      killGroup("SIGTERM");
      timer = setTimeout(() => killGroup("SIGKILL"), KILL_AFTER_MS);
    };
    if (signal.aborted) terminate();
    else signal.addEventListener("abort", terminate);

    child.on("exit", () => {
      signal.removeEventListener("abort", terminate);
      clearTimeout(timer);
      if (signal.aborted) killGroup("SIGKILL");
      timer = setTimeout(() => {
        // After one more turn of the loop, whatever the command itself wrote has been read.
        setImmediate(() => {
          child.stdout.destroy();
          child.stderr.destroy();
          child.stdio[3]?.destroy();
        });
      }, DRAIN_MS);
    });
    child.on("close", (code, endedBy) => {
      clearTimeout(timer);
      const failure = startFailure(code, output.stderr);
      if (failure) notStarted(failure);
      else resolve({ code, signal: endedBy, ...output });
    });
  });
}

/** How a command ended, with the last of its standard error. */
export function describeExit({ code, signal, stderr }: Exit): string {
  const whole = stderr.trim();
  // No half of a word is kept: half a secret would not be known for one.
  const said = whole.length > MAX_SAID_LENGTH ? whole.slice(-MAX_SAID_LENGTH).replace(/^\S*/, "…") : whole;
  return `${code === null ? `ended by ${signal}` : `exit ${code}`}${said && `: ${said}`}`;
}
