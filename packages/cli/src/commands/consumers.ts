import { pasteable } from "@linear-inbox/core";
import { type Consumer, type ConsumerStatus, laneLines } from "@linear-inbox/host";
import { type Command, InvalidArgumentError } from "commander";
import { seqOrText, wholeNumber } from "../arguments.js";
import { count, relative, unreadOf } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function consumerLines(consumers: ConsumerStatus[]): string[] {
  return consumers.flatMap((consumer) => {
    const { name, configured, receiver, attached, uncertain, oldestUnreadAt, lastConsumedAt } = consumer;
    const facts = [
      `${unreadOf(consumer)}${oldestUnreadAt ? ` (the oldest stored ${relative(oldestUnreadAt)})` : ""}`,
      configured && `configured${receiver ? ` with ${receiver} receiver` : ""}`,
      attached ? "receiver attached" : receiver && "no receiver attached",
      `last consumed ${relative(lastConsumedAt)}`,
      uncertain > 0 && count(uncertain, "uncertain wake"),
    ];
    const lanes = laneLines(consumer, relative).map((line) => `  ${line}`);
    const fixes = consumer.findings.map(({ problem, fix }) => `  ${problem}. Fix: ${fix}`);
    return [`Consumer ${name}: ${facts.filter(Boolean).join("; ")}`, ...lanes, ...fixes];
  });
}

function addAdd(consumers: Command): void {
  consumers
    .command("add")
    .description("make a consumer; one that exists is left as it is")
    .argument("<name>")
    .option("--from <place>", "earliest, or latest", "latest")
    .addHelpText("after", examples("consumers add audit --from earliest"))
    .action((given: string, { from }: { from: "earliest" | "latest" }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const before = await inbox.consumers();
        const { name } = await inbox.consumer(given, { from });
        const created = !before.some((consumer) => consumer.name === name);
        const consumer = (await inbox.consumers()).find((consumer) => consumer.name === name);
        await output.result({ consumer, created }, () => [
          created
            ? `Added ${name}.`
            : `${name} exists already. To skip what it has not read, run ${pasteable(`linear-inbox consumers seek ${name} latest`)}.`,
          ...consumerLines(consumer ? [consumer] : []),
        ]);
      }),
    );
}

function addRemove(consumers: Command): void {
  consumers
    .command("remove")
    .description("remove a consumer and its cursors")
    .argument("<name>")
    .addHelpText("after", examples("consumers remove audit"))
    .action((name: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        await inbox.removeConsumer(name);
        await output.result({ removed: name }, () => [`Removed ${name}.`]);
      }),
    );
}

type Place = Parameters<Consumer["seek"]>[0];

function place(text: string): Place {
  const word = text.trim().toLowerCase();
  if (word === "earliest" || word === "latest") return word;
  if (!/^#?\d/.test(word))
    throw new InvalidArgumentError("Give a seq, earliest, latest, or a time such as 2h or 2026-01-31.");
  const given = seqOrText(text);
  return typeof given === "number" ? given : { since: given };
}

function addSeek(consumers: Command): void {
  consumers
    .command("seek")
    .description("move a consumer either way; what follows the place is unread")
    .argument("<name>")
    .argument("<place>", "a seq, earliest, latest, or a time such as 2h or 2026-01-31", place)
    .option("--source <name>", "only on this source")
    .addHelpText(
      "after",
      examples("consumers seek inbox earliest", "consumers seek coder 40", "consumers seek coder 2h"),
    )
    .action((name: string, to: Place, flags: { source?: string }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const consumer = await inbox.consumer(name, { create: false });
        const left = await consumer.seek(to, flags);
        await output.result({ consumer: consumer.name, ...left }, () => [
          `${consumer.name} has ${unreadOf(left)}.`,
        ]);
      }),
    );
}

function addOffer(consumers: Command): void {
  consumers
    .command("offer")
    .description("give a consumer one record that it missed, and nothing else")
    .argument("<name>")
    .argument("<seq>", "the record, as trace shows it", wholeNumber)
    .addHelpText("after", examples("consumers offer coder 41"))
    .action((name: string, seq: number, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const consumer = await inbox.consumer(name, { create: false });
        const left = await consumer.offer(seq);
        await output.result({ consumer: consumer.name, seq, ...left }, () => [
          `#${seq} now waits for ${consumer.name}, which has ${unreadOf(left)}.`,
        ]);
      }),
    );
}

export function addConsumers(program: Command): void {
  const consumers = program
    .command("consumers")
    .description("list, add, remove and move consumers")
    .addHelpText(
      "after",
      examples("consumers", "consumers add audit --from earliest", "consumers seek audit 40"),
    );
  consumers
    .command("list", { isDefault: true })
    .description("list the consumers")
    .action((_flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const all = await inbox.consumers();
        await output.result({ consumers: all }, () => consumerLines(all));
      }),
    );
  for (const add of [addAdd, addRemove, addSeek, addOffer]) add(consumers);
}
