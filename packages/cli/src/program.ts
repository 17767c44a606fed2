import { VERSION } from "@linear-inbox/core";
import { setAudience } from "@linear-inbox/host";
import { Command } from "commander";
import { addAck } from "./commands/ack.js";
import { addBackup } from "./commands/backup.js";
import { addConsumers } from "./commands/consumers.js";
import { addContext } from "./commands/context.js";
import { addCopy } from "./commands/copy.js";
import { addDecisions } from "./commands/decisions.js";
import { addDemo } from "./commands/demo.js";
import { addDoctor } from "./commands/doctor.js";
import { addHistory } from "./commands/history.js";
import { addInit } from "./commands/init.js";
import { addLink } from "./commands/link.js";
import { addMcp } from "./commands/mcp.js";
import { addMcpConfig } from "./commands/mcp-config.js";
import { addMove } from "./commands/move.js";
import { addPurge } from "./commands/purge.js";
import { addReact } from "./commands/react.js";
import { addRead } from "./commands/read.js";
import { addReply } from "./commands/reply.js";
import { addRun } from "./commands/run.js";
import { addRuns } from "./commands/runs.js";
import { addSelftest } from "./commands/selftest.js";
import { addShow } from "./commands/show.js";
import { addSimulate } from "./commands/simulate.js";
import { addSources } from "./commands/sources.js";
import { addStatus } from "./commands/status.js";
import { addSync } from "./commands/sync.js";
import { addTrace } from "./commands/trace.js";
import { addWakes } from "./commands/wakes.js";
import { addWeb } from "./commands/web.js";
import { examples } from "./help.js";

/** The commands, as `--help` lists them. */
const GROUPS = {
  "Start here": [addInit, addDoctor, addSync, addRead, addAck],
  "Keep it running": [addRun, addStatus, addWeb],
  "Look back": [addHistory, addShow, addTrace, addRuns, addDecisions],
  "Answer in Linear": [addContext, addReply, addReact, addMove, addLink],
  "Work with agents": [addWakes, addMcp, addMcpConfig],
  "Manage the inbox": [addConsumers, addSources, addBackup, addCopy, addPurge],
  "Try it out": [addDemo, addSimulate, addSelftest],
};

export function buildProgram(): Command {
  const program = new Command("linear-inbox")
    .description("Polls your Linear notifications into a durable inbox, and hands them to any consumer.")
    .version(VERSION)
    .option("--config <path>", "the config file (default: $LINEAR_INBOX_CONFIG, else ./config.yaml)")
    .option("--json", "print one JSON document; logs go to standard error")
    .option("--verbose", "also log retries and what receivers print")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} })
    .exitOverride()
    .hook("preAction", (root) => {
      const { config, json } = root.opts<{ config?: string; json?: boolean }>();
      // A JSON document says what the library says.
      setAudience({ config: json ? undefined : config });
    })
    .addHelpText("after", examples("demo", "init", "sync --since 3d", "read --ack", "help read"));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(`${heading}:`);
    for (const add of commands) add(program);
  }
  return (
    program
      .commandsGroup("Learn more:")
      .helpCommand("help [command]", "show a command's arguments, options and examples")
      // Set last, so that only this list is of bare names.
      .configureHelp({ subcommandTerm: (command) => command.name() })
  );
}
