import type { EventDraft, SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { createClient } from "../client/index.js";
import { requireTeam, teamSchema } from "../filters.js";
import { type LinearData, oneLine, TEAM_FIELDS } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readAnswer } from "../polling/queries.js";
import { badRequest, withFix } from "../refusals.js";

const MAX_STATES = 100;
const NOT_STARTED = ["triage", "backlog", "unstarted"];
const FIXES = {
  gone: "The issue was deleted, or the key's user can no longer see it.",
  refused: "Move it in Linear, and check that the key's user may edit the issue.",
};

const STATES = `query IssueStates($id: String!, $first: Int!) {
  issue(id: $id) {
    state { id name type }
    team { ${TEAM_FIELDS} states(first: $first) { nodes { id name type position } } }
  }
}`;
const stateSchema = z.object({ id: z.string(), name: z.string(), type: z.string() });
const statesSchema = z.object({
  issue: z.object({
    state: stateSchema,
    team: teamSchema.extend({
      states: z.object({ nodes: z.array(stateSchema.extend({ position: z.number() })) }),
    }),
  }),
});
const MOVE =
  "mutation Move($id: String!, $stateId: String!) { issueUpdate(id: $id, input: { stateId: $stateId }) { success } }";
const movedSchema = z.object({ issueUpdate: z.object({ success: z.literal(true) }) });

type State = z.infer<typeof stateSchema>;
type Moved = { state: string; moved: boolean };
/** Picks the state to be in. `states` is in the order of the team's workflow. */
type Choice = (current: State, states: State[]) => State;

function unknownState(name: string, states: State[]): never {
  const names = states.map((state) => `${oneLine(state.name)} (${oneLine(state.type)})`);
  throw badRequest(`The issue's team has no state "${oneLine(name)}"`, `Use one of: ${names.join(", ")}.`);
}

async function moveTo(
  choose: Choice,
  settings: Settings,
  { key, data: { issue } }: EventDraft<LinearData>,
  context: SourceContext,
): Promise<Moved> {
  if (!issue) throw badRequest(`The record ${key} is not about an issue`, "Only an issue has a state.");
  const client = createClient(settings, context);
  try {
    const answer = await client.request(STATES, { id: issue.id, first: MAX_STATES });
    const { state: current, team } = readAnswer(statesSchema, answer).issue;
    requireTeam(settings.rules, team, oneLine(issue.identifier));
    const state = choose(
      current,
      team.states.nodes.toSorted((a, b) => a.position - b.position),
    );
    if (state.id === current.id) return { state: state.name, moved: false };
    // A blind second try could undo what someone did in between, so a retry starts from the read.
    readAnswer(
      movedSchema,
      await client.request(MOVE, { id: issue.id, stateId: state.id }, { retry: false }),
    );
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
): Promise<Moved> {
  const wanted = name.trim().toLowerCase();
  const choose: Choice = (current, states) =>
    states.find((state) => state.name.toLowerCase() === wanted) ??
    [current, ...states].find(({ type }) => type === wanted) ??
    unknownState(name, states);
  return moveTo(choose, settings, record, context);
}

export async function start(
  settings: Settings,
  record: EventDraft<LinearData>,
  context: SourceContext,
): Promise<void> {
  const choose: Choice = (current, states) =>
    NOT_STARTED.includes(current.type)
      ? (states.find(({ type }) => type === "started") ?? unknownState("started", states))
      : current;
  await moveTo(choose, settings, record, context);
}
