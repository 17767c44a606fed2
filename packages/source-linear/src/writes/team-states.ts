import { HOUR, type SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import type { ClientSettings } from "../client/index.js";
import { batchOf, byId } from "./batch.js";

export const stateSchema = z.object({ id: z.string(), name: z.string(), type: z.string() });
export type State = z.infer<typeof stateSchema>;

const MAX_TEAMS = 1000;
const STATES = {
  name: "team",
  selection: "states(first: 100) { nodes { id name type position } }",
  schema: z.object({ states: z.object({ nodes: z.array(stateSchema.extend({ position: z.number() })) }) }),
};

interface Known {
  at: number;
  /** The call that looked them up. */
  context: SourceContext;
  states: Promise<State[]>;
}
const bySource = new WeakMap<ClientSettings, Map<string, Known>>();

/** A team's states in the order of its workflow. They are remembered for an hour, unless `fresh` ones are wanted. */
export function statesOf(
  settings: ClientSettings,
  team: string,
  context: SourceContext,
  fresh: boolean,
): Promise<State[]> {
  const teams = bySource.get(settings) ?? new Map<string, Known>();
  bySource.set(settings, teams);
  const now = context.clock.now();
  const known = teams.get(team);
  if (known && Math.abs(now - known.at) < HOUR && (!fresh || known.context === context)) return known.states;
  if (teams.size >= MAX_TEAMS) teams.clear();
  const states = batchOf(settings, context)
    .lookUp({ ...STATES, args: byId(team) })
    .then((found) => found.states.nodes.toSorted((a, b) => a.position - b.position));
  teams.set(team, { at: now, context, states });
  states.catch(() => teams.delete(team));
  return states;
}
