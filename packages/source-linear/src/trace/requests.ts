import { type Drop, InboxError } from "@linear-inbox/core";
import * as z from "zod";
import type { Client } from "../client/index.js";
import {
  actorOf,
  BOT_FIELDS,
  EXTERNAL_USER_FIELDS,
  oneLine,
  rowSchema,
  USER_FIELDS,
} from "../mapping/index.js";
import { eventOfType } from "../mapping/types.js";
import { readAnswer } from "../polling/queries.js";
import type { FoundNotification } from "./search.js";

const MAX_REQUESTS = 10;

const AUTHORS = `query TracedAuthors($filter: NotificationFilter!, $first: Int!) {
  notifications(filter: $filter, first: $first, includeArchived: true) {
    nodes {
      id actor { ${USER_FIELDS} } botActor { ${BOT_FIELDS} } externalUserActor { ${EXTERNAL_USER_FIELDS} }
      ... on IssueNotification { comment { url } issue { url } }
    }
  }
}`;

const linked = z.object({ url: z.string() }).nullish();
const authorSchema = rowSchema
  .pick({ id: true, actor: true, botActor: true, externalUserActor: true })
  .extend({ comment: linked, issue: linked });
const authorsSchema = z.object({ notifications: z.object({ nodes: z.array(authorSchema) }) });

interface Request extends Pick<Drop, "actor" | "url"> {
  /** A comment can make several notifications. */
  rows: FoundNotification[];
  createdAt: number;
}

/** The newest comments, mentions and assignments among these rows. They have no authors if Linear does not tell. */
export async function requestsAmong(client: Client, found: readonly FoundNotification[]): Promise<Request[]> {
  const byEvent = new Map<string, Request & { id: string }>();
  for (const row of found) {
    if (!["assigned", "mentioned", "commented"].includes(eventOfType(row.type))) continue;
    const key = row.commentId ?? row.id;
    const request = byEvent.get(key) ?? { id: row.id, createdAt: row.createdAt, rows: [] };
    request.rows.push(row);
    byEvent.set(key, request);
  }
  const requests = [...byEvent.values()].slice(-MAX_REQUESTS);
  if (requests.length === 0) return [];
  const authors = await client
    .request(AUTHORS, { filter: { id: { in: requests.map(({ id }) => id) } }, first: requests.length })
    .then((answer) => readAnswer(authorsSchema, answer).notifications.nodes)
    .catch((error: unknown) => (error instanceof InboxError ? [] : Promise.reject(error)));
  return requests.map(({ id, ...request }) => {
    const row = authors.find((one) => one.id === id);
    if (!row) return request;
    const actor = actorOf(row);
    const url = row.comment?.url ?? row.issue?.url;
    return { ...request, actor: { id: actor.id, name: oneLine(actor.name), kind: actor.kind }, url };
  });
}
