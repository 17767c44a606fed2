import { stripVTControlCharacters } from "node:util";

/** A progress bar redraws its line after each carriage return, and a terminal shows only the last. */
function lastDrawn(line: string): string {
  return line.split("\r").findLast(Boolean) ?? "";
}

/** Without terminal codes. Call it before redaction, since a colour code within a secret would hide that. */
export function plain(text: string): string {
  const lines = stripVTControlCharacters(text).split("\n").map(lastDrawn);
  return lines.join("\n").replace(/(?![\n\t])\p{Cc}/gu, "");
}
