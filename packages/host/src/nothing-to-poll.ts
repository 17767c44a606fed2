import type { Settings } from "@linear-inbox/config";
import { InboxError } from "@linear-inbox/core";

/** Why nothing can be polled, of all sources or of the one named. */
export function nothingToPoll({ file, sources, idleSources }: Settings, name?: string): InboxError {
  const idle = idleSources.filter((source) => name === undefined || source.name === name);
  const problem = idle.find((source) => source.problem)?.problem;
  if (problem) return problem;
  if (name !== undefined && idle.length === 0) {
    const names = [...sources, ...idleSources].map((source) => source.name);
    return new InboxError("usage", `there is no source named "${name}"`, {
      fix: `Use one of: ${names.join(", ")}.`,
    });
  }
  return new InboxError("config", name ? `source ${name} is not enabled` : "no source is enabled", {
    fix: file
      ? `Set sync.${idle[0]?.name ?? "<source>"}.enabled to true in ${file}.`
      : "Give openInbox a source, such as linear({ apiKey }).",
  });
}
