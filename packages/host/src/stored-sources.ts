import {
  compileGlobs,
  InboxError,
  parseName,
  pasteable,
  type RunResult,
  type Source,
} from "@linear-inbox/core";
import { renameFindings } from "@linear-inbox/inspect";
import * as queue from "@linear-inbox/queue";
import { sourceWith } from "./abilities.js";
import type { Inbox } from "./api.js";
import { type Host, logFailure } from "./host.js";
import { inspected } from "./inspected.js";

// What the database keeps under a source's name: renaming it, and forgetting it.

/** It would be made again, and take a new baseline. */
function refuseEnabled({ settings }: Host, name: string, fix: string): void {
  const unable = settings.file === undefined ? [] : settings.idleSources.filter(({ problem }) => problem);
  if ([...settings.sources, ...unable].some((source) => source.name === name))
    throw new InboxError("usage", `source "${name}" is still enabled`, { fix });
}

/** That consumer would lose what waits for it, and get nothing more. */
function refuseStaleMatch({ settings }: Host, from: string, to: string): void {
  for (const [consumer, { match }] of settings.consumers) {
    const find = compileGlobs(match.sources ?? []);
    if (find([from]) === undefined || find([to]) !== undefined) continue;
    throw new InboxError(
      "usage",
      `the match.sources of consumer "${consumer}" takes ${from}, and not ${to}`,
      {
        fix: `Put ${to} in that list first.`,
      },
    );
  }
}

export async function renameSource(host: Host, old: string, name: string): ReturnType<Inbox["renameSource"]> {
  const [from, to] = [parseName(old, "source"), parseName(name, "source")];
  if (from === to)
    throw new InboxError("usage", `"${from}" is given twice`, {
      fix: "Give the old name, then the new one.",
    });
  refuseEnabled(host, from, `Give it the name ${to} in the config first. In code, call removeSource first.`);
  refuseStaleMatch(host, from, to);
  const { merged } = await queue.renameSource(host.store, { from, to }, (first, second) => {
    const joined = sourceWith("joinCursors", host.settings, to).joinCursors?.(first, second);
    if (joined !== undefined) return joined;
    throw new InboxError(
      "usage",
      `"${from}" and "${to}" have both been polled, and not for one Linear user`,
      {
        fix: `Nothing was renamed. Choose another name, or remove ${to} and its records first, with ${pasteable(`linear-inbox sources forget ${to} --yes`)}.`,
      },
    );
  });
  return { from, to, merged };
}

export async function forgetSource(host: Host, given: string): ReturnType<Inbox["forgetSource"]> {
  const name = parseName(given, "source");
  refuseEnabled(host, name, "Take it out of the config first. In code, call removeSource first.");
  return { forgotten: name, removed: await queue.forgetSource(host.store, name) };
}

const checked = new WeakSet<Source>();

/** Logs if a source seems to have been renamed. It looks after the first run that works, and after a baseline. */
export async function warnIfRenamed(host: Host, source: Source, { outcome }: RunResult): Promise<void> {
  if (outcome !== "baseline" && (outcome !== "ok" || checked.has(source))) return;
  checked.add(source);
  const findings = await host.store
    .read((tx) => renameFindings(tx, inspected(host), [source.name]))
    .catch(logFailure(host, `looking for an earlier name of ${source.name}`));
  for (const { message, fix } of findings?.get(source.name) ?? [])
    host.runtime.logger.warn(`${message}. ${fix}`);
}
