import { resolve } from "node:path";
import type { Logger, Receiver } from "@linear-inbox/core";
import { keptOutput } from "./kept-output.js";
import { plain } from "./plain-text.js";
import { describeExit, NotStarted, runCommand } from "./run-command.js";
import { wakeVariables } from "./wake-variables.js";

interface CommandReceiver {
  argv: readonly string[];
  input: "json" | "prompt";
  cwd: string | undefined;
  env(): NodeJS.ProcessEnv;
  log: Logger["debug"];
  redact(text: string): string;
}

/** EX_TEMPFAIL in sysexits.h. */
const TRY_LATER = 75;

/** With the note, this is within the limit of a reply. */
const MAX_ANSWER_LENGTH = 48_900;

/** An answer comes after the log of the work, so a long output keeps its end, from the start of a line or a word. */
function answerIn(output: string, overflowed: boolean): string {
  const text = output.trimEnd();
  if (!overflowed && text.length <= MAX_ANSWER_LENGTH) return output;
  const end = text.slice(-MAX_ANSWER_LENGTH).replace(/^.{0,1000}\n|^\S{0,1000}\s/, "");
  return `[The output was too long, so only its end is here.]\n\n${end.toWellFormed()}`;
}

export function commandReceiver({
  argv: [program = "", ...args],
  input,
  cwd,
  env,
  log,
  redact,
}: CommandReceiver): Receiver {
  const call: Receiver["call"] = async (payload, { signal, leftMs, postsReply }) => {
    const { dir } = payload.lane;
    try {
      const exit = await runCommand({
        // A program such as ./work.sh is not in the lane's folder.
        argv: [dir !== undefined && program.includes("/") ? resolve(cwd ?? ".", program) : program, ...args],
        cwd: dir ?? cwd,
        env: { ...env(), ...wakeVariables(payload) },
        input: input === "prompt" ? payload.prompt : `${JSON.stringify(payload)}\n`,
        timeoutMs: leftMs,
        signal,
      });
      // Before they are cut, as the end of a secret would not be known for one.
      const [stdout, stderr] = [redact(plain(exit.stdout)), redact(plain(exit.stderr))];
      for (const said of [stdout, stderr]) if (said) log(`${payload.consumer} said: ${said.trimEnd()}`);
      const output = keptOutput(exit, redact);
      if (exit.code === 0)
        return {
          state: "consumed",
          output,
          reply: postsReply ? answerIn(stdout, exit.overflowed) : undefined,
        };
      // Some agents report their failure on standard output.
      const error = describeExit({ ...exit, stderr: stderr.trim() ? stderr : stdout });
      return { state: exit.code === TRY_LATER ? "unavailable" : "uncertain", error, output };
    } catch (error) {
      if (error instanceof NotStarted) return { state: "unavailable", error: error.message };
      throw error;
    }
  };
  return { kind: "command", call };
}
