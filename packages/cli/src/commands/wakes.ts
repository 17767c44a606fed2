import type { WakeEntry, WakeState } from "@linear-inbox/core";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { count, relative, table, wakeLine } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

function row({
  id,
  consumer,
  state,
  retrying,
  attempt,
  seqs,
  offeredAt,
  error,
}: WakeEntry): (string | number)[] {
  const records = seqs.length > 4 ? `${seqs[0]}…${seqs.at(-1)} (${seqs.length})` : seqs.join(",");
  return [
    id,
    consumer,
    retrying ? `${state}, retrying` : state,
    attempt,
    records,
    relative(offeredAt),
    error ?? "",
  ];
}

export function addWakes(program: Command): void {
  const wakes = program
    .command("wakes")
    .description("list the receipts, and settle uncertain wakes")
    .addHelpText(
      "after",
      examples("wakes --state uncertain", "wakes ack wake_1a2b3c4d5e6f7a8b", "wakes release ENG-123"),
    );

  wakes
    .command("list", { isDefault: true })
    .description("list the receipts, newest first")
    .option("--consumer <name>", "only this consumer's")
    .option("--state <state>", "offered, delivered, consumed, unavailable or uncertain")
    .option("--limit <n>", "how many (default: 50, at most 1000)", wholeNumber)
    .action((flags: { consumer?: string; state?: WakeState; limit?: number }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const all = await inbox.wakes(flags);
        const header = ["WAKE", "CONSUMER", "STATE", "ATTEMPT", "RECORDS", "OFFERED", "ERROR"];
        await output.result({ wakes: all }, () =>
          all.length > 0 ? table(header, all.map(row)) : ["No wakes."],
        );
      }),
    );

  const actions = [
    ["ack", "ackWake", "settle a wake as consumed, however late"],
    ["retry", "retryWake", "have an uncertain wake offered once more, by `run` or the next `sync`"],
  ] as const;
  for (const [name, method, description] of actions) {
    wakes
      .command(name)
      .description(description)
      .argument("<id>")
      .action((id: string, _flags: object, command: Command) =>
        withInbox(command, async ({ inbox, output }) => {
          const wake = await inbox[method](id);
          await output.result({ wakes: [wake] }, () => [wakeLine(wake)]);
        }),
      );
  }

  wakes
    .command("release")
    .description("let the records flow that the loop guard holds for an issue")
    .argument("<issue>", "such as ENG-123")
    .option("--consumer <name>", "only for this consumer")
    .action((issue: string, flags: { consumer?: string }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const result = await inbox.releaseIssue(issue, flags);
        await output.result(result, () => [`Released ${count(result.released, "record")}.`]);
      }),
    );
}
