import { InvalidArgumentError } from "commander";

const WHOLE_NUMBER = /^#?\d+$/;

export function wholeNumber(text: string): number {
  if (WHOLE_NUMBER.test(text.trim())) return Number(text.trim().replace("#", ""));
  throw new InvalidArgumentError("Give a whole number.");
}

export function seqOrIssue(text: string): number | string {
  return WHOLE_NUMBER.test(text.trim()) ? wholeNumber(text) : text;
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535.");
}
