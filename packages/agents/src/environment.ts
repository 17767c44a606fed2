import { devNull } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Agent } from "./agent.js";
import { isWithin, realPaths } from "./paths.js";

/** What commands inherit. */
const PLAIN = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|LC_[A-Z]+)$/;
/** In `wake.env`, these are for the client alone. */
const MODEL_VARIABLE =
  /^(ANTHROPIC_|CLAUDE_CODE_|OPENAI_API_KEY$|AZURE_OPENAI_|CODEX_|AWS_BEARER_TOKEN_BEDROCK$)/;
/** In `wake.env`, these are for the commands alone: they could make the client load a file of the lane. */
const LOADS_CODE = /^(NODE_OPTIONS|NODE_PATH|BUN_OPTIONS|BASH_ENV|ENV|ZDOTDIR|(DY)?LD_\w+)$/;

/**
 * The client looks up its own programs outside the sandbox, so no folder on its `PATH` may be a lane's.
 * Links are followed, since the sandbox shows only where they lead.
 */
function safePath(searchPath: string, workdir: string | undefined): string {
  const [lanes] = realPaths(workdir === undefined ? [] : [workdir]);
  const folders = realPaths(searchPath.split(delimiter).filter((folder) => isAbsolute(folder)));
  return folders.filter((folder) => lanes === undefined || !isWithin(folder, lanes)).join(delimiter);
}

export function clientEnv({ inherited, env, workdir }: Agent): NodeJS.ProcessEnv {
  const all = Object.fromEntries([
    // A shell could not unset a variable of any other name.
    ...Object.entries(inherited).filter(([name]) => /^[A-Za-z_]\w*$/.test(name)),
    ...Object.entries(env).filter(([name]) => !LOADS_CODE.test(name)),
  ]);
  // The clients run git outside the sandbox, where a setting that the agent wrote would run its commands.
  return { ...all, PATH: safePath(all.PATH ?? "", workdir), GIT_DIR: devNull };
}

/** The names in the client's environment that its commands get too. */
export function sharedNames({ inherited, env }: Agent): string[] {
  return [
    ...Object.keys(inherited).filter((name) => PLAIN.test(name)),
    ...Object.keys(env).filter((name) => !MODEL_VARIABLE.test(name)),
  ];
}

/** The variables that commands get and the client does not. */
export function commandEnv({ env, sandbox }: Agent, temp: string): Record<string, string> {
  // The home folder is closed, so caches go in the temporary one.
  const caches = sandbox ? { XDG_CACHE_HOME: join(temp, "cache"), npm_config_cache: join(temp, "npm") } : {};
  return Object.fromEntries([
    ["TMPDIR", temp],
    ...Object.entries(caches).filter(([name]) => !(name in env)),
    ...Object.entries(env).filter(([name]) => LOADS_CODE.test(name)),
  ]);
}
