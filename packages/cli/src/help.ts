import { InvalidArgumentError } from "commander";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  linear-inbox ${line}`).join("\n")}`;
}

export function wholeNumber(text: string): number {
  if (/^#?\d+$/.test(text.trim())) return Number(text.trim().replace("#", ""));
  throw new InvalidArgumentError("Give a whole number.");
}
