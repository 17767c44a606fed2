import * as z from "zod";
import { teamSchema } from "../filters.js";
import { TEAM_FIELDS } from "../mapping/index.js";
import { linearTimeSchema } from "../polling/cursor.js";
import type { QueryPart } from "../polling/queries.js";
import { HISTORY, historySchema } from "./history.js";

// Linear charges for each list by its page size, so what every poll reads has short lists.

const MAX_LABELS = 20;
export const FEW_RELATIONS = 4;
/** As many as the check before a wake reads. */
const ALL_RELATIONS = 50;
const MAX_CHANGED = 50;

function facts(labels: boolean): string {
  return `id identifier priority trashed archivedAt state { type } assignee { id } delegate { id }
    team { ${TEAM_FIELDS} } project { id name }${labels ? ` labels(first: ${MAX_LABELS}) { nodes { id name } }` : ""}`;
}

function relations(first: number): string {
  return `inverseRelations(first: ${first}) { nodes { type issue { identifier archivedAt state { type } team { ${TEAM_FIELDS} } } } }`;
}

function list(
  alias: string,
  ids: readonly string[],
  selection: string,
  first = ids.length,
  filter = {},
): QueryPart[] {
  if (ids.length === 0) return [];
  return [
    {
      declarations: `$${alias}: IssueFilter!, $${alias}Count: Int!`,
      fields: `${alias}: issues(filter: $${alias}, first: $${alias}Count, includeArchived: true) {
        nodes { ${selection} } pageInfo { hasNextPage }
      }`,
      variables: { [alias]: { id: { in: ids }, ...filter }, [`${alias}Count`]: first },
    },
  ];
}

function join(parts: readonly QueryPart[]): QueryPart {
  return {
    declarations: parts.map(({ declarations }) => declarations).join(", "),
    fields: parts.map(({ fields }) => fields).join("\n"),
    variables: Object.assign({}, ...parts.map(({ variables }) => variables)),
  };
}

export interface Turn {
  /** Read with their history. */
  working: readonly string[];
  /** Read with their first relations. */
  blocked: readonly string[];
  /** Only named, if they have changed. */
  others: readonly string[];
}

export function turnPart({ working, blocked, others }: Turn, since: string, labels: boolean): QueryPart {
  const changed = { or: [{ updatedAt: { gte: since } }, { archivedAt: { gte: since } }] };
  return join([
    ...list("working", working, `${facts(labels)} ${HISTORY}`),
    ...list("blocked", blocked, `${facts(labels)} ${relations(FEW_RELATIONS)}`),
    ...list("changed", others, "id", Math.min(others.length, MAX_CHANGED), changed),
  ]);
}

export function inFullPart(ids: readonly string[], labels: boolean, blockers: boolean): QueryPart {
  return join(
    list("working", ids, `${facts(labels)} ${HISTORY} ${blockers ? relations(ALL_RELATIONS) : ""}`),
  );
}

const id = z.string();
const named = z.object({ id, name: z.string() });
const state = z.object({ type: z.string() });
const related = z.object({ identifier: id, archivedAt: z.string().nullish(), state, team: teamSchema });

export const watchedSchema = z.object({
  id,
  identifier: id,
  priority: z.number(),
  trashed: z.boolean().nullish(),
  archivedAt: linearTimeSchema.nullish(),
  state,
  assignee: z.object({ id }).nullish(),
  delegate: z.object({ id }).nullish(),
  team: teamSchema,
  project: named.nullish(),
  // A full page may lack the label that matters, so it counts as not read.
  labels: z
    .object({ nodes: z.array(named).max(MAX_LABELS - 1) })
    .optional()
    .catch(undefined),
  history: historySchema.optional(),
  inverseRelations: z.object({ nodes: z.array(z.object({ type: z.string(), issue: related })) }).optional(),
});
export type WatchedRow = z.infer<typeof watchedSchema>;

/** Nodes are read apart, so that one bad issue does not spoil the others. */
const page = z
  .object({ nodes: z.array(z.looseObject({ id })), pageInfo: z.object({ hasNextPage: z.boolean() }) })
  .optional()
  .catch(undefined);
export const pagesSchema = z.object({ working: page, blocked: page, changed: page });
export type Page = z.infer<typeof page>;
