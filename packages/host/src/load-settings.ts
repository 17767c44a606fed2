import { describeExit, plain, runCommand } from "@linear-inbox/command";
import { type InboxOptions, type RunCondenser, resolveSettings, type Settings } from "@linear-inbox/config";
import { DAY } from "@linear-inbox/core";

/** The runner ends a condenser at its own timeout. This only binds one whose process is frozen. */
const LONGEST_CONDENSE_MS = DAY;

const runCondenser: RunCondenser = async (command, redact) => {
  const exit = await runCommand({ ...command, timeoutMs: LONGEST_CONDENSE_MS });
  if (exit.code !== 0) throw new Error(describeExit({ ...exit, stderr: redact(plain(exit.stderr)) }));
  if (exit.overflowed) throw new Error("the command printed too much");
  return exit.stdout;
};

/** On a reload, `previous` keeps the sources that have not changed. */
export function loadSettings(options: InboxOptions, previous?: Settings): Promise<Settings> {
  return resolveSettings(options, runCondenser, previous);
}
