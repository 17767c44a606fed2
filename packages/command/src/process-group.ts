import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Writable } from "node:stream";
import { SECOND } from "@linear-inbox/core";
import { SHELL, spawnEnding } from "./end-processes.js";
import { MARK, WATCHED_MARK } from "./mark.js";

// A command must not outlive this process, and a process that gets SIGKILL can do nothing about that.
// So a small shell in a session of its own watches a pipe from here, which the system closes at our death.

/** The shell puts this before its own messages. */
const NAME = "linear-inbox-start";

/** Shells differ in their letter for the limit on file locks. */
const SET_MARK = `{ ulimit -S -x "$${MARK}" || ulimit -S -w "$${MARK}"; } 2>/dev/null`;

/** Becomes the command once the watcher is there. The arguments are passed on as they are, and never read as code. */
const GATE = `${process.platform === "linux" ? SET_MARK : ""}
read -r _ <&3 && exec "$@" 3<&-`;

/**
 * Ends the command if its input closes before a second line, or after `$limit` seconds in case this process is frozen.
 * The first line says that the command has exited, and the second that nothing is left to end.
 */
const WATCHER = `exec 3<&0
sleep "$limit" & timer=$!
(read -r _ && { read -r _ && lines=2 || lines=1; }; kill -KILL $timer; exit "\${lines:-0}") <&3 & reader=$!
wait $timer && kill -KILL $reader
wait $reader
case $? in 2) exit ;; 1) reaped=1 ;; *) reaped=0 ;; esac
end_processes`;

export interface GroupOptions {
  argv: readonly string[];
  cwd: string | undefined;
  env: NodeJS.ProcessEnv;
  mark: string;
  /** The command is ended after this long, whatever has become of this process. */
  limitMs: number;
}

export interface Group {
  child: ChildProcessWithoutNullStreams;
  /** Call it after the child's exit, once its processes have been ended. */
  dismissWatcher?: () => void;
}

/** A shell drops variables whose names it could not use, so `env` puts those back. */
function withOddVariables({ argv, env }: GroupOptions): readonly string[] {
  const odd = Object.entries(env).filter(
    ([name, value]) => value !== undefined && !/^[A-Za-z_]\w*$/.test(name),
  );
  return odd.length > 0 ? ["/usr/bin/env", "--", ...odd.map((pair) => pair.join("=")), ...argv] : argv;
}

/** Starts a command as the leader of a process group. It and its descendants end if this process dies. */
export function spawnGroup(options: GroupOptions): Group {
  const { argv, cwd, mark, limitMs } = options;
  const env = { ...options.env, [MARK]: mark };
  // There a child that is not detached ends with its parent by itself.
  if (process.platform === "win32") return { child: spawn(argv[0] ?? "", argv.slice(1), { cwd, env }) };

  const stdio: "pipe"[] = ["pipe", "pipe", "pipe", "pipe"];
  const child = spawn(SHELL, ["-c", GATE, NAME, ...withOddVariables(options)], {
    cwd,
    env,
    detached: true,
    stdio,
  });
  const gate = child.stdio?.[3];
  if (child.pid === undefined || !(gate instanceof Writable)) return { child };
  gate.on("error", () => {});

  const watcher = spawnEnding(WATCHER, {
    group: `${child.pid}`,
    marks: mark,
    limit: (limitMs / SECOND).toFixed(2),
    [WATCHED_MARK]: mark,
  });
  watcher.on("spawn", () => gate.end("\n"));
  watcher.on("error", (error) => {
    gate.destroy();
    child.emit("error", error);
  });
  watcher.stdin?.on("error", () => {});
  child.on("exit", () => watcher.stdin?.write("\n"));
  return { child, dismissWatcher: () => void watcher.stdin?.end("\n") };
}

/** Why the program never ran, if that is how the shell before it ended. */
export function startFailure(code: number | null, stderr: string): string | undefined {
  if (
    (code !== 126 && code !== 127) ||
    ![NAME, "/usr/bin/env"].some((name) => stderr.startsWith(`${name}: `))
  )
    return undefined;
  return code === 127 ? "it was not found (ENOENT)" : "it cannot be executed (EACCES)";
}
