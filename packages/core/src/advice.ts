import { AsyncLocalStorage } from "node:async_hooks";

/** Who reads advice. The library's caller is an operator who needs no `--config`. */
export interface Audience {
  /** The config file that a command must be given to reach this inbox. */
  config?: string | undefined;
  isAgent?: boolean;
}

const ofCall = new AsyncLocalStorage<Audience>();
let ofProcess: Audience = {};

export function setAudience(audience: Audience): void {
  ofProcess = audience;
}

/** The advice that `work` gives is for this audience, and not for that of the process. */
export function withAudience<T>(audience: Audience, work: () => T): T {
  return ofCall.run(audience, work);
}

/** Words as a POSIX shell must be given them. */
export function shellWords(...words: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}

/** A command as advice shows it: in backticks, and whole, so that it can be pasted in any folder. */
export function pasteable(command: string): string {
  const { config } = ofCall.getStore() ?? ofProcess;
  return `\`${command}${config === undefined ? "" : ` --config ${shellWords(config)}`}\``;
}

/** For advice to settle a wake by hand. An agent would follow it, whoever was given the wake. */
export function operatorOnly(advice: string): string | undefined {
  return ofCall.getStore()?.isAgent ? undefined : advice;
}
