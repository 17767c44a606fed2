import {
  compileGlobs,
  type Draft,
  type InboxRecord,
  type Match,
  provenNames,
  teamNames,
} from "@linear-inbox/core";

export const projectNames = ({ scope }: Draft): (string | undefined)[] => [
  scope?.project?.id,
  scope?.project?.name,
];

export const labelNames = ({ scope }: Draft): string[] =>
  scope?.labels?.flatMap(({ id, name }) => [id, name]) ?? [];

function typeOf({ data }: Draft): string | undefined {
  const type = typeof data === "object" && data !== null && "type" in data && data.type;
  return typeof type === "string" ? type : undefined;
}

/** The first list of a `match` that a record fails. */
export interface Mismatch {
  by: "match";
  list: keyof Match;
  values: readonly string[];
}

export function compileMatch(match: Match): (record: InboxRecord) => Mismatch | undefined {
  const {
    events = [],
    actors = [],
    teams = [],
    projects = [],
    sources = [],
    labels = [],
    types = [],
  } = match;
  const [byLabel, byType] = [compileGlobs(labels), compileGlobs(types)];
  // Anyone can take a name that looks like an address or an id, so such a glob never meets a name.
  const byProof = compileGlobs(actors);
  const byName = compileGlobs(actors.filter((glob) => !/@|^\s*[0-9a-f]{8}-/i.test(glob)));
  const [byTeam, byProject, bySource] = [compileGlobs(teams), compileGlobs(projects), compileGlobs(sources)];
  const lists: [name: keyof Match, list: readonly string[], passes: (record: InboxRecord) => unknown][] = [
    ["events", events, ({ event }) => events.includes(event)],
    ["actors", actors, ({ actor }) => byProof(provenNames(actor)) ?? byName([actor.name, actor.handle])],
    ["teams", teams, ({ scope }) => byTeam(teamNames(scope))],
    ["projects", projects, (record) => byProject(projectNames(record))],
    ["sources", sources, ({ source }) => bySource([source])],
    ["labels", labels, (record) => byLabel(labelNames(record))],
    ["types", types, (record) => byType([typeOf(record)])],
  ];
  return (record) => {
    const failed = lists.find(([, list, passes]) => list.length > 0 && !passes(record));
    return failed && record.event !== "notice"
      ? { by: "match", list: failed[0], values: failed[1] }
      : undefined;
  };
}
