import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Writable } from "node:stream";
import { SECOND } from "@linear-inbox/core";

// A command must not outlive this process, and a process that gets SIGKILL can do nothing about that.
// So a small shell in a session of its own watches a pipe from here, which the system closes at our death.

const SHELL = "/bin/sh";
/** The shell puts this before its own messages. */
const NAME = "linear-inbox-start";

/** Becomes the command once the watcher is there. The arguments are passed on as they are, and never read as code. */
const GATE = 'read -r _ <&3 && exec "$@" 3<&-';

/** Kills the group $1 if its input closes with no line on it, or after $2 seconds in case this process is frozen. */
const WATCHER = `trap "" HUP INT TERM
exec 3<&0
sleep "$2" & timer=$!
(read -r _ <&3 || kill -KILL "-$1"; kill -KILL $timer) &
wait $timer && kill -KILL "-$1"
wait`;

export interface GroupOptions {
  argv: readonly string[];
  cwd: string | undefined;
  env: NodeJS.ProcessEnv;
  /** The group is killed after this long, whatever has become of this process. */
  limitMs: number;
}

/** A shell drops variables whose names it could not use, so `env` puts those back. */
function withOddVariables({ argv, env }: GroupOptions): readonly string[] {
  const odd = Object.entries(env).filter(
    ([name, value]) => value !== undefined && !/^[A-Za-z_]\w*$/.test(name),
  );
  return odd.length > 0 ? ["/usr/bin/env", "--", ...odd.map((pair) => pair.join("=")), ...argv] : argv;
}

/** Starts a command as the leader of a process group that dies with this process. */
export function spawnGroup(options: GroupOptions): ChildProcessWithoutNullStreams {
  const { argv, cwd, env, limitMs } = options;
  // There a child that is not detached ends with its parent by itself.
  if (process.platform === "win32") return spawn(argv[0] ?? "", argv.slice(1), { cwd, env });

  const stdio: "pipe"[] = ["pipe", "pipe", "pipe", "pipe"];
  const child = spawn(SHELL, ["-c", GATE, NAME, ...withOddVariables(options)], {
    cwd,
    env,
    detached: true,
    stdio,
  });
  const gate = child.stdio?.[3];
  if (child.pid === undefined || !(gate instanceof Writable)) return child;
  gate.on("error", () => {});

  const args = ["-c", WATCHER, "linear-inbox-watcher", `${child.pid}`, `${Math.ceil(limitMs / SECOND)}`];
  const watcher = spawn(SHELL, args, {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("spawn", () => gate.end("\n"));
  watcher.on("error", (error) => {
    gate.destroy();
    child.emit("error", error);
  });
  watcher.stdin?.on("error", () => {});
  child.on("exit", () => watcher.stdin?.end("\n"));
  return child;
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
