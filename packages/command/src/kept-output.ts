import type { Receipt } from "@linear-inbox/core";
import { plain } from "./plain-text.js";

/** Of each stream, for `wakes show`. */
const KEPT_LENGTH = 4000;

function endOf(text: string): string {
  return text.length > KEPT_LENGTH ? `…${text.slice(-KEPT_LENGTH).toWellFormed()}` : text;
}

/** The end of each stream, without terminal codes or secrets. Undefined if both are empty. */
export function keptOutput(
  streams: { stdout: string; stderr: string },
  redact: (text: string) => string,
): Receipt["output"] {
  // Redacted before it is cut, as the end of a secret would not be known for one.
  const keep = (text: string): string => endOf(redact(plain(text)));
  const output = { stdout: keep(streams.stdout), stderr: keep(streams.stderr) };
  return output.stdout || output.stderr ? output : undefined;
}
