import { type EventDraft, InboxError, type SourceContext, withPlainSpaces } from "@linear-inbox/core";
import * as z from "zod";
import { requireTeam, teamSchema } from "../filters.js";
import { isClosed, type LinearData, oneLine, TEAM_FIELDS } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { badRequest, withFix } from "../refusals.js";
import { batchOf, byId } from "./batch.js";
import { type State, stateSchema, statesOf } from "./team-states.js";

const NOT_STARTED = ["triage", "backlog", "unstarted"];
const FIXES = {
  gone: "The issue was deleted, or the key's user can no longer see it.",
  refused: "Move it in Linear, and check that the key's user may edit the issue.",
};

const holderSchema = z.object({ isMe: z.boolean() }).nullable();
const issueSchema = z.object({
  state: stateSchema,
  team: teamSchema,
  assignee: holderSchema,
  delegate: holderSchema,
});
const ISSUE = {
  name: "issue",
  selection: `state { id name type } team { ${TEAM_FIELDS} } assignee { isMe } delegate { isMe }`,
  schema: issueSchema,
};
// A blind second try could undo what someone did in between, so a retry starts from the read.
const MOVE = {
  name: "issueUpdate",
  selection: "success",
  schema: z.object({ success: z.literal(true) }),
  retry: false,
};

type Moved = { state: string; moved: boolean; skipped?: boolean };
/** Picks the state to be in, or none to skip the move. `states` is in the order of the team's workflow. */
type Choice = (issue: z.infer<typeof issueSchema>, states: State[]) => State | undefined;

function unknownState(name: string, states: State[]): never {
  const names = states.map((state) => `${oneLine(state.name)} (${oneLine(state.type)})`);
  throw badRequest(`The issue's team has no state "${oneLine(name)}"`, `Use one of: ${names.join(", ")}.`);
}

async function moveTo(
  { choose, freshStates }: { choose: Choice; freshStates: boolean },
  settings: Settings,
  { key, data }: EventDraft<LinearData>,
  context: SourceContext,
): Promise<Moved> {
  if (!data.issue) throw badRequest(`The record ${key} is not about an issue`, "Only an issue has a state.");
  const batch = batchOf(settings, context);
  const args = byId(data.issue.id);
  // The issue is most likely still in this team, whose states then come in the same request.
  if (data.team) void statesOf(settings, data.team.id, context, freshStates);
  try {
    const issue = await batch.lookUp({ ...ISSUE, args });
    requireTeam(settings.rules, issue.team, oneLine(data.issue.identifier));
    const state = choose(issue, await statesOf(settings, issue.team.id, context, freshStates));
    if (!state) return { state: issue.state.name, moved: false, skipped: true };
    if (state.id === issue.state.id) return { state: state.name, moved: false };
    await batch.change({ ...MOVE, args: { ...args, input: ["IssueUpdateInput!", { stateId: state.id }] } });
    return { state: state.name, moved: true };
  } catch (error) {
    throw withFix(error, FIXES);
  }
}

/** A name goes before a type. An issue that is in a state of the type stays there. */
export function move(
  settings: Settings,
  record: EventDraft<LinearData>,
  name: string,
  context: SourceContext,
  { ifPossible }: { ifPossible?: boolean | undefined } = {},
): Promise<Moved> {
  const wanted = withPlainSpaces(name).toLowerCase();
  const choose: Choice = (issue, states) => {
    if (ifPossible && isClosed(issue)) return undefined;
    const found =
      states.find((state) => withPlainSpaces(state.name).toLowerCase() === wanted) ??
      [issue.state, ...states].find(({ type }) => type === wanted);
    if (found || !ifPossible) return found ?? unknownState(name, states);
    const identifier = oneLine(record.data.issue?.identifier ?? "");
    context.logger.info(`${identifier} is not moved: its team has no state "${oneLine(name)}"`);
    return undefined;
  };
  return moveTo({ choose, freshStates: true }, settings, record, context);
}

/** An issue that is no longer the viewer's stays where it is. */
export async function start(
  settings: Settings,
  record: EventDraft<LinearData>,
  context: SourceContext,
): Promise<void> {
  const choose: Choice = ({ state, assignee, delegate }, states) =>
    NOT_STARTED.includes(state.type) && (assignee?.isMe || delegate?.isMe)
      ? (states.find(({ type }) => type === "started") ?? unknownState("started", states))
      : state;
  try {
    await moveTo({ choose, freshStates: false }, settings, record, context);
  } catch (error) {
    if (!(error instanceof InboxError) || !error.permanent || error.code === "auth") throw error;
    // The team may have changed its states since they were looked up.
    await moveTo({ choose, freshStates: true }, settings, record, context);
  }
}
