import { InvalidArgumentError } from "commander";

export function wholeNumber(text: string): number {
  if (/^#?\d+$/.test(text.trim())) return Number(text.trim().replace("#", ""));
  throw new InvalidArgumentError("Give a whole number.");
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535.");
}
