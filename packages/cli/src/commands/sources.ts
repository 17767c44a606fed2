import { InboxError } from "@linear-inbox/core";
import type { SourceEntry } from "@linear-inbox/host";
import type { Command } from "commander";
import { count, relative, table } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

function listLines(sources: SourceEntry[]): string[] {
  const rows = sources.map(({ name, configured, enabled, records, lastSuccessAt }) => [
    name,
    enabled ? "on" : configured ? "off" : "not in the config",
    records,
    relative(lastSuccessAt),
  ]);
  const warnings = sources
    .flatMap(({ findings }) => findings)
    .flatMap(({ message, fix }) => ["", `${message}.`, `  ${fix}`]);
  return [...table(["SOURCE", "STATE", "RECORDS", "LAST SUCCESS"], rows), ...warnings];
}

function addRename(sources: Command): void {
  sources
    .command("rename")
    .description("give a source's cursor, records and lanes to its new name; change the config first")
    .argument("<old>")
    .argument("<new>")
    .addHelpText("after", examples("sources rename linear linear:work"))
    .action((old: string, name: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const result = await inbox.renameSource(old, name);
        const { from, to, merged } = result;
        const isConfigured = (await inbox.sources()).some(
          (source) => source.name === to && source.configured,
        );
        if (!isConfigured)
          output.logger.warn(`The config has no source named ${to}, so it does not poll it.`);
        await output.result(result, () => [
          merged
            ? `Merged ${from} into ${to}. Its next poll fetches what came in between.`
            : `Renamed ${from} to ${to}.`,
        ]);
      }),
    );
}

function addForget(sources: Command): void {
  sources
    .command("forget")
    .description("remove all that is stored of a source; take it out of the config first")
    .argument("<name>")
    .option("--yes", "really do it")
    .addHelpText("after", examples("sources forget linear:old --yes"))
    .action((name: string, { yes }: { yes?: boolean }, command: Command) => {
      if (!yes) {
        throw new InboxError(
          "usage",
          "forget removes the source's cursor, lanes and records, unread ones too",
          {
            fix: "Add --yes to go ahead.",
          },
        );
      }
      return withInbox(command, async ({ inbox, output }) => {
        const result = await inbox.forgetSource(name);
        await output.result(result, () => [
          `Forgot ${result.forgotten} and its ${count(result.removed, "record")}.`,
        ]);
      });
    });
}

export function addSources(program: Command): void {
  const sources = program
    .command("sources")
    .description("list, rename and forget sources")
    .addHelpText(
      "after",
      examples("sources", "sources rename linear linear:work", "sources forget linear:old --yes"),
    );
  sources
    .command("list", { isDefault: true })
    .description("list the sources of the config and of the database")
    .action((_flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const all = await inbox.sources();
        await output.result({ sources: all }, () => listLines(all));
      }),
    );
  for (const add of [addRename, addForget]) add(sources);
}
