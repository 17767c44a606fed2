import { CommanderError } from "commander";
import { Output } from "./output.js";
import { buildProgram } from "./program.js";
import { guardReplyText } from "./reply-text.js";
import { usageError } from "./usage-error.js";

// A write to a closed pipe is reported to its own callback.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

const program = buildProgram();

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const output = new Output({
    json: process.argv.includes("--json"),
    follow: process.argv.includes("--follow"),
  });
  output.fail(error instanceof CommanderError ? usageError(error, program) : error);
}

await program.parseAsync(guardReplyText(process.argv.slice(2)), { from: "user" }).catch(fail);
