import { type Finding, toFault } from "@linear-inbox/core";
import { diagnose } from "@linear-inbox/host";
import type { Command } from "commander";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";

const LABELS = { ok: "[OK]", warn: "[WARN]", error: "[ERR]" };

export function findingLine({ level, message, fix }: Finding): string {
  return `${LABELS[level]} ${message}${fix ? `${/[.?]$/.test(message) ? "" : "."} Fix: ${fix}` : ""}`;
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .summary("check the config and the key, and say how to fix each fault")
    .description("check the config, the key, the database and the consumers, and say how to fix each fault")
    .addHelpText("after", examples("doctor", "doctor --json"))
    .action(async (_flags: object, command: Command) => {
      const { output, options } = globalsOf(command);
      const findings = await diagnose(options).catch((error: unknown): Finding[] => {
        const { code, message, fix } = toFault(error, "storage");
        if (code !== "config") throw error;
        process.exitCode = 2;
        return [{ level: "error", message: `Config: ${message}`, fix }];
      });
      const ok = findings.every(({ level }) => level !== "error");
      if (!ok) process.exitCode ??= 1;
      await output.result({ ok, findings }, () => findings.map(findingLine));
    });
}
