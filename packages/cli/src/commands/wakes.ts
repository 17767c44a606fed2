import { InboxError, pasteable } from "@linear-inbox/core";
import type { WakeEntry, WakesOptions } from "@linear-inbox/host";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { count, relative, table, wakeLine } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";
import { detailLines } from "../wake-details.js";

const MAX_ERROR_CELL = 100;

/** A command's last words say most. `wakes show` has them all. */
function errorCell(error = ""): string {
  if (error.length <= MAX_ERROR_CELL) return error;
  return `${error.slice(0, 30)}…${error.slice(31 - MAX_ERROR_CELL)}`.toWellFormed();
}

function row({
  id,
  consumer,
  issue,
  issues = [],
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
    issue ?? `${issues.slice(0, 3).join(",")}${issues.length > 3 ? "…" : ""}`,
    retrying ? `${state}, retrying` : state,
    attempt,
    records,
    relative(offeredAt),
    errorCell(error),
  ];
}

function addShow(wakes: Command): void {
  wakes
    .command("show")
    .description(
      "show a wake's records, its attempts, the end of what its command printed, and its writes to Linear",
    )
    .argument("<id>")
    .action((id: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const details = await inbox.describeWake(id);
        await output.result(details, () => detailLines(details));
      }),
    );
}

function addAck(wakes: Command): void {
  wakes
    .command("ack")
    .description("settle a wake as consumed, however late")
    .argument("<id>")
    .action((id: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const wake = await inbox.ackWake(id);
        await output.result({ wakes: [wake] }, () => [wakeLine(wake)]);
      }),
    );
}

function addRetry(wakes: Command): void {
  wakes
    .command("retry")
    .description(
      "have an uncertain wake offered once more, or a refused answer sent, by `run` or the next `sync`",
    )
    .argument("[id]")
    .option("--all", "every uncertain wake and refused answer; this also ends a pause")
    .option("--consumer <name>", "with --all, only this consumer's")
    .action(
      (id: string | undefined, { all, consumer }: { all?: true; consumer?: string }, command: Command) =>
        withInbox(command, async ({ inbox, output }) => {
          if (id === undefined ? !all : all || consumer !== undefined) {
            throw new InboxError("usage", "wakes retry takes either a wake's id or --all", {
              fix: `Give an id that ${pasteable("linear-inbox wakes --state uncertain")} lists, or run ${pasteable("linear-inbox wakes retry --all")}.`,
            });
          }
          const retried =
            id === undefined ? await inbox.retryAllWakes({ consumer }) : [await inbox.retryWake(id)];
          await output.result({ wakes: retried }, () =>
            retried.length > 0
              ? retried.map((wake) =>
                  wake.retrying ? wakeLine(wake) : `${wake.id}: its comment will be sent again`,
                )
              : ["No wake is uncertain. Any pause has ended."],
          );
        }),
    );
}

function addStop(wakes: Command): void {
  wakes
    .command("stop")
    .description("end the work on a wake or an issue, in any process, and withdraw what waits for that issue")
    .argument("<target>", "a wake's id, or an issue such as ENG-123")
    .option("--consumer <name>", "only for this consumer")
    .action((target: string, flags: { consumer?: string }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const result = await inbox.stopWake(target, flags);
        await output.result(result, () => [
          ...result.wakes.map(wakeLine),
          `Stopped ${count(result.wakes.length, "wake")}, and withdrew ${count(result.withdrawn, "waiting record")}.`,
        ]);
      }),
    );
}

export function addWakes(program: Command): void {
  const wakes = program
    .command("wakes")
    .description("list, show, stop and settle wakes")
    .addHelpText(
      "after",
      examples(
        "wakes --state uncertain",
        "wakes show wake_1a2b3c4d5e6f7a8b",
        "wakes stop ENG-123",
        "wakes retry --all",
      ),
    );

  wakes
    .command("list", { isDefault: true })
    .description("list the receipts, newest first")
    .option("--consumer <name>", "only this consumer's")
    .option("--state <state>", "offered, delivered, consumed, unavailable, uncertain or stopped")
    .option("--issue <issue>", "only those about this issue, such as ENG-123")
    .option("--limit <n>", "how many (default: 50, at most 1000)", wholeNumber)
    .action((flags: WakesOptions, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const all = await inbox.wakes(flags);
        const header = ["WAKE", "CONSUMER", "ISSUE", "STATE", "ATTEMPT", "RECORDS", "OFFERED", "ERROR"];
        await output.result({ wakes: all }, () =>
          all.length > 0 ? table(header, all.map(row)) : ["No wakes."],
        );
      }),
    );

  for (const add of [addShow, addAck, addRetry, addStop]) add(wakes);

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
