import type { Readable } from "node:stream";
import { InboxError } from "@linear-inbox/core";

/** Linear's source refuses a longer reply too. */
const MAX_REPLY_LENGTH = 50_000;
const FLAG = /^(--json|--verbose|--help|-h|--version|-V|--(config|source)=.*)$/s;
const TAKES_VALUE = ["--config", "--source"];

/** Puts a reply's text behind `--` if it begins with a dash, so that it is not taken for options. */
export function guardReplyText(args: readonly string[]): string[] {
  const isFlag = (arg: string, at: number): boolean =>
    FLAG.test(arg) || TAKES_VALUE.includes(arg) || TAKES_VALUE.includes(args[at - 1] ?? "");
  const [command, target = "", text, ...extra] = args.filter((arg, at) => !isFlag(arg, at));
  if (command !== "reply" || args.includes("--") || extra.length > 0 || !text?.startsWith("-"))
    return [...args];
  return [command, ...args.filter(isFlag), "--", target, text];
}

/** Stops reading at the limit, since the input may never end. */
export async function readReplyText(input: Readable): Promise<string> {
  let text = "";
  for await (const part of input.setEncoding("utf8")) {
    text += part;
    if (text.length > MAX_REPLY_LENGTH) {
      throw new InboxError("usage", `the reply has more than the limit of ${MAX_REPLY_LENGTH} characters`, {
        fix: "Shorten it, or send it as several replies.",
      });
    }
  }
  return text.replace(/^\uFEFF/, "");
}
