/** Who reads advice. The library's caller is an operator who needs no `--config`. */
export interface Audience {
  /** The config file that a command must be given to reach this inbox. */
  config?: string | undefined;
  isAgent?: boolean;
}

let audience = (): Audience => ({});

export function takeAudienceFrom(current: () => Audience): void {
  audience = current;
}

/** Words as a POSIX shell must be given them. */
export function shellWords(...words: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}

/** A command as advice shows it: in backticks, and whole, so that it can be pasted in any folder. */
export function pasteable(command: string): string {
  const { config } = audience();
  return `\`${command}${config === undefined ? "" : ` --config ${shellWords(config)}`}\``;
}

/** For advice to settle a wake by hand. An agent would follow it, whoever was given the wake. */
export function operatorOnly(advice: string): string | undefined {
  return audience().isAgent ? undefined : advice;
}
