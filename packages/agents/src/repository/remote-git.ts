import { type Exit, runCommand } from "@linear-inbox/command";
import { formatDuration, linkAbort, MINUTE } from "@linear-inbox/core";
import type { Address } from "./address.js";
import { causeIn, RUNS_NOTHING } from "./local-git.js";

const TIME_LIMIT_MS = 60 * MINUTE;
const SILENCE_MS = MINUTE;

/** The command has a session of its own, so ssh finds no terminal to ask on either. */
const NEVER_ASKS = { GIT_TERMINAL_PROMPT: "0", SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" };

const LOGIN_HELPER = String.raw`!f() { printf 'username=%s\npassword=%s\n' "$LINEAR_INBOX_GIT_USER" "$LINEAR_INBOX_GIT_PASSWORD"; }; f`;

/** In place of the user's helpers, which might store the password. It is not for a host that the remote redirects to. */
function loginSettings({ login, shown }: Address): string[] {
  const origin = shown.split("/", 3).join("/");
  return login ? ["-c", "credential.helper=", "-c", `credential.${origin}.helper=${LOGIN_HELPER}`] : [];
}

export interface RemoteCall {
  address: Address;
  /** Git runs there, and with no work tree. */
  gitDir: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  silenceMs?: number;
}

/** The remote could not be reached, or said no. */
export class RemoteError extends Error {
  /** Git's standard output. */
  readonly report: string;

  constructor(message: string, report = "") {
    super(message);
    this.report = report;
  }
}

/** Runs git with the user's own settings and credentials, and ends it when it falls silent. */
export async function remoteGit(args: string[], call: RemoteCall): Promise<string> {
  const { address, gitDir, env, signal, silenceMs = SILENCE_MS } = call;
  const { login } = address;
  const silent = new AbortController();
  const timer = setTimeout(() => silent.abort(), silenceMs);
  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  const link = linkAbort(signal, silent.signal, limit);
  let exit: Exit;
  try {
    exit = await runCommand({
      argv: ["git", `--git-dir=${gitDir}`, ...RUNS_NOTHING, ...loginSettings(address), ...args],
      cwd: gitDir,
      env: {
        ...env,
        ...NEVER_ASKS,
        LC_ALL: "C",
        SSH_ASKPASS: undefined,
        ...(login && { LINEAR_INBOX_GIT_USER: login.user, LINEAR_INBOX_GIT_PASSWORD: login.password }),
      },
      input: "",
      timeoutMs: TIME_LIMIT_MS,
      signal: link.signal,
      onStderr: () => timer.refresh(),
    });
  } finally {
    clearTimeout(timer);
    link.release();
  }
  if (exit.code === 0) return exit.stdout;
  if (silent.signal.aborted) throw new RemoteError(`it did not answer for ${formatDuration(silenceMs)}`);
  if (link.signal.aborted) throw new RemoteError("it did not finish in time");
  throw new RemoteError(causeIn(address.scrub(exit.stderr)) || `git ended with ${exit.code}`, exit.stdout);
}
