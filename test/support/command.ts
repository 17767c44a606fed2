import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Simulator } from "@linear-inbox/simulator";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { tempFolder } from "./temp-folder.js";

export const COMMAND = fileURLToPath(new URL("../../dist/bin/linear-inbox.js", import.meta.url));

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  /** Standard output, parsed. It throws unless that is one JSON document. */
  readonly json: ReturnType<typeof JSON.parse>;
}

export interface Running {
  child: ChildProcess;
  /** What it has printed so far. */
  stdout: string;
  stderr: string;
  finished: Promise<Finished>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

export interface ProcessOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

function launch(program: string, args: string[], options: ProcessOptions): Running {
  const child = spawn(program, args, options);
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      const { stdout, stderr } = running;
      const result = { code, signal, stdout, stderr };
      resolve(Object.defineProperty(result, "json", { get: () => JSON.parse(stdout) }) as Finished);
    });
  });
  const stop = (signal: NodeJS.Signals = "SIGTERM"): Promise<Finished> => {
    child.kill(signal);
    return finished;
  };
  const running: Running = { child, stdout: "", stderr: "", finished, stop };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      running[name] += text;
    });
  }
  onTestFinished(async () => void (await stop("SIGKILL")));
  return running;
}

/** A temporary working directory and a clean environment for the built command. */
export function newSandbox() {
  const folder = tempFolder();
  const env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: join(folder, "home"),
    XDG_STATE_HOME: join(folder, "state"),
  };

  /** Any program, in the background. It is killed when the test ends. */
  const spawnHere = (program: string, args: string[], options: ProcessOptions = {}): Running =>
    launch(program, args, { cwd: options.cwd ?? folder, env: { ...env, ...options.env } });

  /** The command, in the background. A string is split at its spaces. */
  const start = (args: string | string[], options?: ProcessOptions): Running =>
    spawnHere(process.execPath, [COMMAND, ...(typeof args === "string" ? args.split(" ") : args)], options);

  /** Replaces the file in one step, so a running command never reads half. Anything but text becomes YAML. */
  function write(name: string, content: string | object): string {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, typeof content === "string" ? content : stringify(content));
    renameSync(`${path}.new`, path);
    return path;
  }

  return {
    folder,
    /** Later commands get whatever is added here. */
    env,
    spawn: spawnHere,
    start,
    /** The command, to its end. */
    run: (args: string | string[], options?: ProcessOptions) => start(args, options).finished,
    write,
    /** Writes `config.yaml` with `linear` added to the source's keys and `rest` at the top, and sets the key. */
    configure(
      simulator: Simulator,
      linear: object = {},
      rest: { sync?: object; [key: string]: unknown } = {},
    ): string {
      env.LINEAR_API_KEY = simulator.apiKey;
      const sync = { linear: { enabled: true, api_url: simulator.url, ...linear }, ...rest.sync };
      return write("config.yaml", { ...rest, sync });
    },
  };
}
