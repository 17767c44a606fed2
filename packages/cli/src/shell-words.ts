import { realpathSync } from "node:fs";

/** Words as a POSIX shell must be given them. */
export function shellWords(...words: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}

/** How another program starts this same command, whatever its PATH and working directory. */
export function ownCommand(): [string, string] {
  return [process.execPath, realpathSync(process.argv[1] ?? "")];
}
