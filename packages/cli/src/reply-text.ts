const FLAG = /^(--json|--verbose|--help|-h|--version|-V|--config=.*)$/s;

/** Puts a reply's text behind `--` if it begins with a dash, so that it is not taken for options. */
export function guardReplyText(args: readonly string[]): string[] {
  const isFlag = (arg: string, at: number): boolean =>
    FLAG.test(arg) || arg === "--config" || args[at - 1] === "--config";
  const [command, seq = "", text, ...extra] = args.filter((arg, at) => !isFlag(arg, at));
  if (command !== "reply" || args.includes("--") || extra.length > 0 || !text?.startsWith("-"))
    return [...args];
  return [command, ...args.filter(isFlag), "--", seq, text];
}
