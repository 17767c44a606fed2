import { type Clock, SECOND, sleep, type WakeHandler } from "@linear-inbox/core";
import type { InboxOptions } from "@linear-inbox/host";
import type { Stage } from "./stage.js";

const TURN_MS = 12 * SECOND;

const TRIAGE = `echo "Reading $LINEAR_INBOX_ISSUE"
if [ "$LINEAR_INBOX_ISSUE" = OPS-1 ] && [ $((LINEAR_INBOX_TURN % 8)) = 5 ] && [ "$LINEAR_INBOX_ATTEMPT" = 1 ]; then
  printf '\\033[31mError:\\033[0m the agent lost its connection\\n    at fetchLabels (triage.js:41)\\n' >&2; exit 1
fi
echo "Labelled it, and set its priority"`;

const WRITER = `[ "$LINEAR_INBOX_ATTEMPT" -gt 1 ] || { echo "Usage limit reached. It resets at 18:00." >&2; exit 1; }
echo "Drafted the release notes"`;

/**
 * `coder` works on two issues at once and answers, `triage` fails now and then, `writer` is broken until it is retried,
 * and `reviewer` takes a wake and stays silent. Until `isLive`, the coder's work takes no time.
 */
export function agents(clock: Clock, isLive: () => boolean): InboxOptions["consumers"] {
  const handler: WakeHandler = async ({ lane: { issue, turn } }, { signal }) => {
    if (isLive()) await sleep(clock, TURN_MS + (turn % 3) * 4 * SECOND, signal);
    return { reply: `I have pushed a change for ${issue}. The tests pass.` };
  };
  const lanes = { per: "issue", coalesce: 0, maxPerIssue: 0 } as const;
  return {
    coder: {
      match: { events: ["assigned", "mentioned", "commented"], teams: ["ENG", "DES"] },
      wake: { ...lanes, handler, concurrency: 2, feedback: ["seen", "reply"] },
    },
    triage: {
      match: { teams: ["OPS", "SUP"] },
      wake: { ...lanes, exec: ["sh", "-c", TRIAGE], maxPerIssue: 3, pauseAfter: 0 },
    },
    writer: { match: { teams: ["DOC"] }, wake: { ...lanes, exec: ["sh", "-c", WRITER], pauseAfter: 1 } },
    reviewer: { match: { teams: ["DES"] }, wake: { ...lanes, mcp: true } },
  };
}

/** Leaves `writer` paused, and an issue of `triage` held by the loop guard. */
export async function causeTrouble({ simulator, inbox }: Stage): Promise<void> {
  const actor = simulator.addUser({ name: "Demo Assistant" });
  const team = simulator.addTeam({ key: "DOC", name: "Documentation" });
  for (const title of ["Write the release notes", "Update the install guide"])
    simulator.assign({ issue: simulator.addIssue({ team, title }), actor });
  const support = simulator.addTeam({ key: "SUP", name: "Support" });
  const chatty = simulator.addIssue({ team: support, title: "Refund for a double charge" });
  for (const body of ["Is this one urgent?", "Thanks, noted.", "You are welcome.", "Thanks again."]) {
    simulator.advance(1);
    simulator.comment({ issue: chatty, actor, body });
    await inbox.sync({ force: true });
  }
}
