import { type Finding, InboxError, MINUTE, parseDuration, VERSION } from "@linear-inbox/core";
import { loadSelftest } from "@linear-inbox/host";
import type { Command } from "commander";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";
import { stopSignal } from "../signals.js";
import { findingLine } from "./doctor.js";

interface Flags {
  team: string;
  yes?: boolean;
  source?: string;
  wait: string;
}

const LONGEST_WAIT_MS = 10 * MINUTE;

function unconfirmed(team: string): InboxError {
  const plan = [
    `selftest writes to Linear, and has done nothing yet. In the team ${team}, it would:`,
    "make one issue as the teammate whose key is in LINEAR_TEST_KEY;",
    "as the teammate, assign it to the source's account, comment, mention, reply, edit, complete, unassign and cancel;",
    "as that account, reply, react, link, move the issue, and read and clear one of its notifications;",
    "as the teammate, delete a comment, and archive, delete and restore the issue;",
    "with oauth, get a new token, which may end the last;",
    "archive the issue.",
  ];
  return new InboxError("usage", plan.join("\n  - "), {
    fix: "Stop any agent on that account, or it is woken for this issue. Then add --yes to go ahead.",
  });
}

function waitOf(text: string): number {
  const ms = parseDuration(text, "--wait", "usage");
  if (ms > 0 && ms <= LONGEST_WAIT_MS) return ms;
  throw new InboxError("usage", `--wait: ${text} is out of range`, {
    fix: "Give more than 0, and at most 10m.",
  });
}

function line({ delayMs, ...finding }: Finding & { delayMs?: number }): string {
  return findingLine(
    delayMs === undefined ? finding : { ...finding, message: `${finding.message} (${delayMs} ms)` },
  );
}

export function addSelftest(program: Command): void {
  program
    .command("selftest")
    .summary("check what is assumed of Linear in your workspace")
    .description(
      "check what is assumed of Linear in your workspace, with a teammate's key in LINEAR_TEST_KEY",
    )
    .requiredOption("--team <key>", "the team in which it makes one issue, and archives it")
    .option("--yes", "really do it")
    .option("--source <name>", "the source to test, if several are enabled")
    .option("--wait <duration>", "the longest wait for one notification", "30s")
    .addHelpText(
      "after",
      "\nWith --json: {ok, version, findings}. Each finding also has its `check`, and any `delayMs`.",
    )
    .addHelpText("after", examples("selftest --team ENG", "selftest --team ENG --yes --json"))
    .action(async ({ team, yes, source, wait }: Flags, command: Command) => {
      const waitMs = waitOf(wait);
      if (!yes) throw unconfirmed(team);
      const { output, options } = globalsOf(command);
      const signal = stopSignal("SIGHUP");
      signal.addEventListener("abort", () =>
        output.log("Stopping. A second Ctrl-C may leave the issue unarchived."),
      );
      const { selftest } = await loadSelftest();
      const findings = await selftest(options, {
        team: team.trim(),
        source,
        teammateKey: process.env.LINEAR_TEST_KEY,
        waitMs,
        signal,
        onFinding: (finding) => output.say(line(finding)),
      }).catch((error: unknown) => {
        throw error === signal.reason
          ? new InboxError("interrupted", "stopped before anything was written")
          : error;
      });
      const [held, warned, failed] = ["ok", "warn", "error"].map(
        (wanted) => findings.filter(({ level }) => level === wanted).length,
      );
      if (failed) process.exitCode = 1;
      await output.result({ ok: !failed, version: VERSION, findings }, () => [
        `linear-inbox ${VERSION}: ${held} held, ${warned} with a warning, ${failed} failed.`,
      ]);
    });
}
