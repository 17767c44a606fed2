import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { InboxOptions, Settings } from "@linear-inbox/config";
import { InboxError, type Source } from "@linear-inbox/core";
import { withDefaults } from "@linear-inbox/network";
import { loadSelftest, type SelftestFinding, type SelftestPlan } from "@linear-inbox/source-linear";
import { sourceOf } from "./arguments.js";
import { loadSettings } from "./load-settings.js";
import { nothingToPoll } from "./nothing-to-poll.js";
import { openInbox } from "./open.js";

function chooseSource(settings: Settings, name: string | undefined): Source {
  const sources = settings.sources.filter((source) => name === undefined || source.name === name);
  const [source, another] = sources;
  if (!source) throw nothingToPoll(settings, name);
  if (!another) return source;
  throw new InboxError("usage", "several sources are enabled", {
    fix: `Give --source with one of: ${sources.map((one) => one.name).join(", ")}.`,
  });
}

/** Runs the self-test of a configured source. The config's database and consumers are not touched. */
export async function selftest(
  options: InboxOptions,
  plan: SelftestPlan & { source?: string | undefined },
): Promise<SelftestFinding[]> {
  const source = chooseSource(await loadSettings(options), sourceOf(plan.source));
  const runtime = withDefaults(options);
  const { selftest } = await loadSelftest();
  const folder = mkdtempSync(join(tmpdir(), "linear-inbox-selftest-"));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  // For a second Ctrl-C, which skips `finally`.
  process.once("exit", removeFolder);
  // What an inbox logs can quote Linear, and the report says what matters.
  const { debug } = runtime.logger;
  const logger = { debug, info: debug, warn: debug, error: debug };
  let close: (() => Promise<void>) | undefined;
  try {
    return await selftest(source, plan, runtime, async (copy) => {
      const { clock, fetch, random } = options;
      const inbox = await openInbox({
        clock,
        fetch,
        random,
        logger,
        database: join(folder, "inbox.db"),
        sources: [copy],
      });
      close = () => inbox.close();
      return inbox;
    });
  } finally {
    await close?.();
    process.off("exit", removeFolder);
    removeFolder();
  }
}
