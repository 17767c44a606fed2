import { spawn } from "node:child_process";

export interface Command {
  /** The program and its arguments. No shell reads them. */
  argv: readonly string[];
  cwd: string | undefined;
  env: NodeJS.ProcessEnv;
  input: string;
  /** Ends the command and everything that it started. */
  signal: AbortSignal;
}

interface Exit {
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
const KILL_AFTER_MS = 2000;
/** Something that the command left running may hold its pipes open for ever. */
const DRAIN_MS = 200;

/** A group of its own would outlive this process, so each has its killer here while it runs. */
const killers = new Set<() => void>();

function killAll(): void {
  for (const kill of killers) kill();
}

/** Until the returned function is called. */
function atExit(kill: () => void): () => void {
  if (killers.size === 0) process.on("exit", killAll);
  killers.add(kill);
  return () => {
    killers.delete(kill);
    if (killers.size === 0) process.off("exit", killAll);
  };
}

/** Runs a command in a process group of its own, with `input` on standard input. */
export function runCommand({ argv, cwd, env, input, signal }: Command): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const [program = "", ...args] = argv;
    const notStarted = (error: unknown): void =>
      reject(new NotStarted(`${program} could not start: ${error}`));
    let child: ReturnType<typeof start>;
    const start = () => spawn(program, args, { cwd, env, detached: true });
    try {
      child = start();
    } catch (error) {
      return notStarted(error);
    }
    child.on("error", notStarted);
    const { pid } = child;
    if (pid === undefined) return;

    const output = { stdout: "", stderr: "", overflowed: false };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        const all = output[name] + text;
        output.overflowed ||= name === "stdout" && all.length > MAX_OUTPUT_LENGTH;
        output[name] = all.slice(-MAX_OUTPUT_LENGTH);
      });
    }
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(input);

    const killGroup = (name: NodeJS.Signals): void => {
      try {
        process.kill(-pid, name);
      } catch {
        child.kill(name);
      }
    };
    const forget = atExit(() => killGroup("SIGKILL"));
    let timer: NodeJS.Timeout | undefined;
    const terminate = (): void => {
      killGroup("SIGTERM");
      timer = setTimeout(() => killGroup("SIGKILL"), KILL_AFTER_MS);
    };
    if (signal.aborted) terminate();
    else signal.addEventListener("abort", terminate);

    child.on("exit", () => {
      forget();
      signal.removeEventListener("abort", terminate);
      clearTimeout(timer);
      if (signal.aborted) killGroup("SIGKILL");
      timer = setTimeout(() => {
        // After one more turn of the loop, whatever the command itself wrote has been read.
        setImmediate(() => {
          child.stdout.destroy();
          child.stderr.destroy();
        });
      }, DRAIN_MS);
    });
    child.on("close", (code, endedBy) => {
      clearTimeout(timer);
      resolve({ code, signal: endedBy, ...output });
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
