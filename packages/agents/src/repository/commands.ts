import { resolve } from "node:path";
import { describeExit, plain, runCommand } from "@linear-inbox/command";
import { formatDuration, linkAbort, messageOf } from "@linear-inbox/core";
import type { Lane } from "./lane.js";

/** Runs `setup` or `publish`, and gives its standard output. */
export async function runEntryCommand(
  lane: Lane,
  [program = "", ...args]: readonly string[],
  { cwd, timeoutMs }: { cwd: string; timeoutMs: number },
): Promise<string> {
  const { env, redact, cwd: configFolder } = lane.repositories;
  const { variables, branch, base, url, issue } = lane.state;
  const limit = AbortSignal.timeout(Math.max(Math.round(timeoutMs), 0));
  const link = linkAbort(lane.signal, limit);
  const exit = await runCommand({
    // As with `exec`, a program such as ./setup.sh is in the config's folder.
    argv: [program.includes("/") ? resolve(configFolder, program) : program, ...args],
    cwd,
    env: {
      ...env,
      ...variables,
      LINEAR_INBOX_BRANCH: branch,
      LINEAR_INBOX_BASE: base,
      LINEAR_INBOX_REPOSITORY: url,
      LINEAR_INBOX_TITLE: issue.title,
      LINEAR_INBOX_URL: issue.url,
    },
    input: "",
    timeoutMs,
    signal: link.signal,
  })
    .catch((error: unknown) => Promise.reject(new Error(redact(messageOf(error)))))
    .finally(link.release);
  if (limit.aborted) throw new Error(`it was not finished within ${formatDuration(timeoutMs)}`);
  // A command may well exit 0 when it is told to end.
  lane.signal.throwIfAborted();
  if (exit.code === 0) return plain(exit.stdout);
  throw new Error(describeExit({ ...exit, stderr: redact(plain(exit.stderr.trim() || exit.stdout)) }));
}
