import type { ContextRequest, EventDraft, IssueCheck, RecordChange, SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, createClient, failedFor } from "../client/index.js";
import { contextQuery, contextSchema } from "../context/query.js";
import { askForContext, contextOf } from "../context/read-context.js";
import { allowsTeam } from "../filters.js";
import { byIds, fetchAll, type LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { MAX_PAGE_SIZE, readAnswer } from "../polling/queries.js";
import { blockerNames } from "./blockers.js";
import { type PresentTexts, withEdits } from "./edits.js";
import { endingsOf, HISTORY, historySchema } from "./history.js";

type LinearDraft = EventDraft<LinearData>;

// The records' comments are asked for by id, since the issue's own list has only the newest.
const CHECK = contextQuery({
  variables: ", $ids: [ID!]!, $idCount: Int!, $texts: Boolean!",
  ofIssue: `trashed ${HISTORY}`,
  beside: `asked: comments(filter: { id: { in: $ids } }, first: $idCount) {
    nodes { id body @include(if: $texts) } pageInfo { hasNextPage }
  }`,
});
const BODIES = byIds("comments", "id body");
const EXISTS = "query IssueExists($id: String!) { issue(id: $id) { id } }";

const bodySchema = z.object({ id: z.string(), body: z.string().optional() });
const checkSchema = contextSchema.extend({
  issue: contextSchema.shape.issue.extend({ trashed: z.boolean().nullish(), history: historySchema }),
  asked: z.object({
    nodes: z.array(bodySchema),
    pageInfo: z.object({ hasNextPage: z.boolean() }),
  }),
});
type CheckAnswer = z.infer<typeof checkSchema>;

/** What was not found may have been something that the issue names. */
function isMissing(client: Client, id: string): Promise<boolean> {
  return client.request(EXISTS, { id }, { retry: false }).then(
    () => false,
    (error: unknown) => failedFor(error, "not-found"),
  );
}

async function bodiesOf(
  client: Client,
  { issue, asked }: CheckAnswer,
  ids: readonly string[],
): Promise<PresentTexts["bodies"]> {
  const found = [...issue.comments.nodes, ...asked.nodes];
  // A short page does not tell which of the others are deleted.
  const open = asked.pageInfo.hasNextPage ? ids.filter((id) => !found.some((it) => it.id === id)) : [];
  const rest = await fetchAll(open, bodySchema, async (variables) => {
    return (await client.request(BODIES, variables, { retry: false })).data;
  });
  const bodies = new Map<string, string | null>(ids.map((id) => [id, null]));
  for (const { id } of found) bodies.delete(id);
  for (const { id, body } of [...found, ...rest.values()]) if (body !== undefined) bodies.set(id, body);
  return bodies;
}

function changeOf(
  record: LinearDraft,
  { issue, viewer }: CheckAnswer,
  bodies: PresentTexts["bodies"],
): RecordChange<LinearData>[] {
  const { key, event, data } = record;
  if (data.comment && bodies.get(data.comment.id) === null) return [{ key, lapse: "comment-deleted" }];
  const edited = withEdits(record, { ...issue, bodies });
  const endings = event === "assigned" ? endingsOf(issue, viewer.id) : [];
  const ending = endings.find(({ isOwnAct }) => !isOwnAct) ?? endings[0];
  if (!ending) return edited ? [{ key, edited }] : [];
  return [{ key, lapse: `already-${ending.kind}`, isOwnAct: ending.isOwnAct, edited }];
}

/** An issue's context, and what has become of these records on it. */
export async function checkIssue(
  settings: Settings,
  request: ContextRequest<LinearData> & { records: readonly LinearDraft[] },
  context: SourceContext,
): Promise<IssueCheck<LinearData>> {
  const { records } = request;
  const client = createClient(settings, context);
  const gone = {
    changes: records.map(({ key }) => ({ key, lapse: "issue-deleted" as const })),
    blockers: [],
  };
  const named = [
    ...records.map(({ data }) => data.parentComment),
    ...records.map(({ data }) => data.comment),
  ];
  const ids = [...new Set(named.flatMap((comment) => comment?.id ?? []))].slice(-MAX_PAGE_SIZE);

  let answer: CheckAnswer;
  try {
    const more = (isLastTry: boolean): object => ({
      ids,
      idCount: Math.max(1, ids.length),
      texts: !isLastTry,
    });
    answer = readAnswer(checkSchema, await askForContext(client, CHECK, request, more));
  } catch (error) {
    if (failedFor(error, "not-found") && (await isMissing(client, request.issue))) return gone;
    throw error;
  }
  const { issue } = answer;
  if (issue.trashed || issue.archivedAt) return gone;

  const bodies = await bodiesOf(client, answer, ids);
  const changes = records.flatMap((record) => changeOf(record, answer, bodies));
  // Of an issue that has left the source's teams no text is passed on, but what has lapsed still has.
  const lapses = changes.flatMap(({ key, lapse, isOwnAct }) => (lapse && !isOwnAct ? { key, lapse } : []));
  if (lapses.length > 0 && !allowsTeam(settings.rules, issue.team)) return { changes: lapses, blockers: [] };
  return {
    context: contextOf(answer, settings.rules, request),
    changes,
    blockers: blockerNames(issue.inverseRelations.nodes, settings.rules),
  };
}
