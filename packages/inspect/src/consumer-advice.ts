import { pasteable, shellWords } from "@linear-inbox/core";
import type { ConsumerStatus, HeldIssue } from "@linear-inbox/queue";

// What `status`, `doctor` and `trace` all advise about a consumer.

/** How to get someone to take the records that wait. */
export function attachAdvice({
  name,
  receiver,
  configured,
}: Pick<ConsumerStatus, "name" | "receiver" | "configured">): string {
  switch (receiver) {
    case "function":
      return "Call inbox.start() or inbox.sync() in the program that has the function.";
    case "command":
    case "http":
      return configured
        ? `Keep ${pasteable("linear-inbox run")} going, or call ${pasteable("linear-inbox sync")} from cron.`
        : `This config does not name ${name}. Put it back, or start the process whose config has it. If it is no longer wanted, run ${pasteable(`linear-inbox consumers remove ${name}`)}.`;
    case "mcp":
      return `Start the agent's session. ${pasteable(`linear-inbox mcp-config claude --consumer ${name}`)} prints its config; for another client, put codex or json in place of claude.`;
    default:
      return `Read and acknowledge what is unread with ${pasteable(`linear-inbox read --consumer ${name} --ack`)}, or give the consumer a wake in the config.`;
  }
}

/** Two accounts can each have an ENG-1, and then only the issue's id releases one without the other. */
export function releaseAdvice(
  { name, heldIssues }: Pick<ConsumerStatus, "name" | "heldIssues">,
  { issue, issueId }: Pick<HeldIssue, "issue" | "issueId">,
): string {
  const isShared = heldIssues.filter((held) => held.issue === issue).length > 1;
  const command = `linear-inbox wakes release ${shellWords(isShared ? issueId : issue)} --consumer ${name}`;
  const until = heldIssues.find((held) => held.issueId === issueId)?.until;
  return `The hold ends by itself ${until ? `at ${until}` : "within an hour"}. To end it now, run ${pasteable(command)}.`;
}

/** What to do with a wake that may or may not have been dealt with. */
export function settleAdvice(id: string): string {
  return `If the work was done, run ${pasteable(`linear-inbox wakes ack ${id}`)}. If not, run ${pasteable(`linear-inbox wakes retry ${id}`)}.`;
}
