import { readFileSync, statSync } from "node:fs";
import { InboxError, messageOf } from "@linear-inbox/core";
import type { CheckedWake } from "./schema/wake.js";

const MAX_BYTES = 1_000_000;

function readFile(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error(`it has ${stats.size} bytes, and the limit is ${MAX_BYTES}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new InboxError("config", `the instructions in ${path} cannot be read (${messageOf(error)})`, {
      fix: "Save that file as UTF-8, or correct wake.instructions_file. The records wait meanwhile.",
    });
  }
}

/** The operator's own text for a wake. A file is read anew each time. */
export function readInstructions({ instructions, instructionsFile }: CheckedWake): string | undefined {
  const text = instructionsFile === undefined ? instructions : readFile(instructionsFile);
  return text?.replaceAll("\r\n", "\n").trim() || undefined;
}
