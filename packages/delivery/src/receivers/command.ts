import type { Logger } from "@linear-inbox/core";
import type { Receiver } from "./receiver.js";
import { describeExit, NotStarted, runCommand } from "./run-command.js";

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

export function commandReceiver({ argv, input, cwd, env, log, redact }: CommandReceiver): Receiver {
  const call: Receiver["call"] = async (payload, signal, timeoutMs) => {
    const wakeEnv = {
      LINEAR_INBOX_WAKE_ID: payload.id,
      LINEAR_INBOX_CONSUMER: payload.consumer,
      LINEAR_INBOX_ATTEMPT: String(payload.attempt),
    };
    const text = input === "prompt" ? payload.prompt : `${JSON.stringify(payload)}\n`;
    try {
      const exit = await runCommand({
        argv,
        cwd,
        env: { ...env(), ...wakeEnv },
        input: text,
        timeoutMs,
        signal,
      });
      // Before it is cut, as the end of a secret would not be known for one.
      const stderr = redact(exit.stderr);
      for (const said of [redact(exit.stdout), stderr])
        if (said) log(`${payload.consumer} said: ${said.trimEnd()}`);
      if (exit.code === 0) return { state: "consumed" };
      return {
        state: exit.code === TRY_LATER ? "unavailable" : "uncertain",
        error: describeExit({ ...exit, stderr }),
      };
    } catch (error) {
      if (error instanceof NotStarted) return { state: "unavailable", error: error.message };
      throw error;
    }
  };
  return { call, endsOnAbort: true };
}
