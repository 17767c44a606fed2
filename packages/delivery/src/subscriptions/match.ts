import {
  compileGlobs,
  type Draft,
  type InboxRecord,
  provenNames,
  type RecordEvent,
  teamNames,
} from "@linear-inbox/core";

/** A record must pass every list that is not empty. All but `events` hold globs. A notice always passes. */
export interface Match {
  events?: readonly RecordEvent[] | undefined;
  /** Ids, names, handles or e-mail addresses. */
  actors?: readonly string[] | undefined;
  /** Keys, names or ids. */
  teams?: readonly string[] | undefined;
  /** Names or ids. */
  projects?: readonly string[] | undefined;
  sources?: readonly string[] | undefined;
}

export const projectNames = ({ scope }: Draft): (string | undefined)[] => [
  scope?.project?.id,
  scope?.project?.name,
];

/** Returns the first list that the record fails. */
export function compileMatch(match: Match): (record: InboxRecord) => string | undefined {
  const { events = [], actors = [], teams = [], projects = [], sources = [] } = match;
  // Anyone can take a name that looks like an address or an id, so such a glob never meets a name.
  const byProof = compileGlobs(actors);
  const byName = compileGlobs(actors.filter((glob) => !/@|^\s*[0-9a-f]{8}-/i.test(glob)));
  const [byTeam, byProject, bySource] = [compileGlobs(teams), compileGlobs(projects), compileGlobs(sources)];
  const lists: [name: string, list: readonly string[], passes: (record: InboxRecord) => unknown][] = [
    ["events", events, ({ event }) => events.includes(event)],
    ["actors", actors, ({ actor }) => byProof(provenNames(actor)) ?? byName([actor.name, actor.handle])],
    ["teams", teams, ({ scope }) => byTeam(teamNames(scope))],
    ["projects", projects, (record) => byProject(projectNames(record))],
    ["sources", sources, ({ source }) => bySource([source])],
  ];
  return (record) => {
    const failed = lists.find(([, list, passes]) => list.length > 0 && !passes(record));
    return failed && record.event !== "notice" ? `match.${failed[0]}: ${failed[1].join(", ")}` : undefined;
  };
}
