/** Words as a POSIX shell must be given them. */
export function shellWords(...words: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}
