// Advice names each command whole and in backticks, so that it can be pasted.

/** Words as a POSIX shell must be given them. */
export function shellWords(...words: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}

/** Adds `--config` to each command in a piece of advice, so that pasting it reaches the same inbox. */
export function withConfigFlag(advice: string, config: string | undefined): string {
  if (config === undefined) return advice;
  return advice.replace(/(?<=`)linear-inbox [^`\n]+(?=`)/g, (command) =>
    command.includes(" --config ") ? command : `${command} --config ${shellWords(config)}`,
  );
}
