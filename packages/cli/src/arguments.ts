import { type Command, InvalidArgumentError } from "commander";

const WHOLE_NUMBER = /^#?\d+$/;

export function wholeNumber(text: string): number {
  if (WHOLE_NUMBER.test(text.trim())) return Number(text.trim().replace("#", ""));
  throw new InvalidArgumentError("Give a whole number.");
}

export function seqOrText(text: string): number | string {
  return WHOLE_NUMBER.test(text.trim()) ? wholeNumber(text) : text;
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535.");
}

/** Adds a command that goes to Linear about a record or an issue. */
export function targetCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument(
      "<target>",
      "a record's seq, an issue such as ENG-123, or a link to an issue or a comment",
      seqOrText,
    )
    .option("--source <name>", "whose issue it is, if several sources have one of that name");
}
