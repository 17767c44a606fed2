import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { failedFor } from "../client/index.js";
import type { AuthorFilter } from "../filters.js";
import { findAsides, type Thread } from "./asides.js";
import type { Viewer } from "./mentions.js";
import {
  CUSTOMER_FIELDS,
  isRare,
  PULL_REQUEST_FIELDS,
  RARE_FIELDS,
  type RareRow,
  rareSchema,
} from "./rare-subjects.js";
import {
  COMMENT_ACTORS,
  COMMENT_AUTHOR,
  COMMENT_FIELDS,
  type CommentRow,
  commentSchema,
  type Row,
  rowSchema,
} from "./row.js";
import { actorOf } from "./row-data.js";
import { scopedSubjectsOf } from "./scoped-subjects.js";

type Request = (query: string, variables: Record<string, unknown>) => Promise<unknown>;

const documentSchema = z.object({
  id: z.string(),
  title: z.string().nullish(),
  url: z.string().nullish(),
  documentContentId: z.string().nullish(),
});

const labelSchema = z.object({ id: z.string(), name: z.string() });

/** What rows only name, by id. An entity that is gone is absent. */
export interface Lookups {
  comments: ReadonlyMap<string, CommentRow>;
  documents: ReadonlyMap<string, z.infer<typeof documentSchema>>;
  labels: ReadonlyMap<string, z.infer<typeof labelSchema>>;
  /** By the notification's id. */
  rare: ReadonlyMap<string, RareRow>;
  /** The parent comments whose authors are not known to pass the source's filters. */
  filteredParents: ReadonlySet<string>;
  /** The replies in threads in which the viewer is known to have had no part. */
  asideReplies: ReadonlySet<string>;
}

interface LookUpOptions {
  textsOmitted?: boolean;
  mayRead: AuthorFilter | undefined;
  /** The viewer, if some consumer goes by `aside`. */
  asidesFor?: Viewer | undefined;
}

const MAX_PAGE_SIZE = 250;

export function byIds(field: string, selection: string, variables = ""): string {
  return `query LookUp($ids: [ID!]!, $first: Int!${variables}) {
    found: ${field}(filter: { id: { in: $ids } }, first: $first, includeArchived: true) {
      nodes { ${selection} }
      pageInfo { hasNextPage }
    }
  }`;
}

const COMMENTS = byIds("comments", `${COMMENT_FIELDS} ${COMMENT_AUTHOR}`, ", $texts: Boolean!");
const AUTHORS = byIds("comments", `id ${COMMENT_ACTORS}`);
const DOCUMENTS = byIds("documents", "id title url documentContentId");
const LABELS = byIds("issueLabels", "id name");
const RARE = byIds("notifications", RARE_FIELDS);
const RARE_WITH_CUSTOMERS = byIds("notifications", `${RARE_FIELDS} ${CUSTOMER_FIELDS}`);
const PULL_REQUESTS = byIds("notifications", PULL_REQUEST_FIELDS);
const MAX_EMPTY_PAGES = 20;

export async function fetchAll<Entity extends { id: string }>(
  ids: readonly (string | null | undefined)[],
  entity: z.ZodType<Entity>,
  ask: (variables: Record<string, unknown>) => Promise<unknown>,
): Promise<Map<string, Entity>> {
  const found = new Map<string, Entity>();
  const wanted = new Set(ids.filter((id) => typeof id === "string"));
  let emptyPages = 0;
  while (wanted.size > 0) {
    const asked = [...wanted].slice(0, MAX_PAGE_SIZE);
    const page = z
      .object({
        found: z.object({ nodes: z.array(entity), pageInfo: z.object({ hasNextPage: z.boolean() }) }),
      })
      .safeParse(await ask({ ids: asked, first: asked.length })).data?.found;
    if (!page || emptyPages > MAX_EMPTY_PAGES) {
      throw new InboxError("api", "Linear gave no usable answer when asked for what notifications name");
    }
    // After a short page, ask for the rest by id: that depends on no page cursor.
    const before = wanted.size;
    for (const node of page.nodes) found.set(node.id, node);
    const settled = page.pageInfo.hasNextPage ? page.nodes.map(({ id }) => id) : asked;
    for (const id of settled) wanted.delete(id);
    emptyPages = wanted.size < before ? 0 : emptyPages + 1;
  }
  return found;
}

/** In a request of their own, no failure of which fails a poll. */
async function fetchPullRequests(rare: readonly RareRow[], request: Request): Promise<Map<string, RareRow>> {
  const ids = rare.flatMap(({ id, __typename }) => (__typename === "PullRequestNotification" ? id : []));
  try {
    return await fetchAll(ids, rareSchema, (variables) => request(PULL_REQUESTS, variables));
  } catch (error) {
    // The caller finds the one that is gone by halving the rows.
    if (!(error instanceof InboxError) || (ids.length > 1 && failedFor(error, "not-found"))) throw error;
    return new Map();
  }
}

/** A record is worth having without its title, so what Linear will not serve here holds nothing up. */
async function fetchRare(rows: readonly Row[], request: Request): Promise<Map<string, RareRow>> {
  const ids = rows.filter(isRare).map(({ id }) => id);
  const hasCustomers = scopedSubjectsOf(rows.map(({ type }) => type)).includes("customer");
  const query = hasCustomers ? RARE_WITH_CUSTOMERS : RARE;
  try {
    const rare = await fetchAll(ids, rareSchema, (variables) => request(query, variables));
    return new Map([...rare, ...(await fetchPullRequests([...rare.values()], request))]);
  } catch (error) {
    // Of several rows, the caller finds the one that fails by halving them.
    const isThisRow = ids.length === 1 && failedFor(error, "not-found", "unresolved");
    if (isThisRow || (failedFor(error, "refused") && error.code === "api")) return new Map();
    throw error;
  }
}

/** A parent comes with its user only, since every poll would pay for more. Any other author is asked for. */
async function filterParents(
  parents: readonly CommentRow[],
  request: Request,
  mayRead: AuthorFilter,
): Promise<Set<string>> {
  const ids = parents.flatMap(({ id, user }) => (user ? [] : id));
  const schema = rowSchema.pick({ id: true, actor: true, botActor: true, externalUserActor: true });
  const authors = await fetchAll(ids, schema, (variables) => request(AUTHORS, variables));
  const isReadable = ({ id, user }: CommentRow): boolean => {
    const author = user ? { actor: user } : authors.get(id);
    return author !== undefined && mayRead(actorOf(author));
  };
  return new Set(parents.filter((parent) => !isReadable(parent)).map(({ id }) => id));
}

/** Fetches what rows carry only the ids of. Most polls need no request. */
export async function lookUp(
  rows: readonly Row[],
  request: Request,
  { textsOmitted = false, mayRead, asidesFor }: LookUpOptions,
): Promise<Lookups> {
  const bare = rows.filter((row) => row.documentId ?? row.postId);
  const commentIds = bare.flatMap((row) => [row.commentId, row.parentCommentId]);
  const documentIds = bare.map((row) => row.documentId);
  const comments = await fetchAll(commentIds, commentSchema, (variables) =>
    request(COMMENTS, { ...variables, texts: !textsOmitted }),
  );
  const rootOf = (row: Row): CommentRow | undefined =>
    row.parentComment ?? comments.get(row.parentCommentId ?? "");
  const parents = rows.flatMap((row) => rootOf(row) ?? []);
  const filteredParents = mayRead ? await filterParents(parents, request, mayRead) : new Set<string>();
  const threadOf = (row: Row): Thread => ({
    row,
    reply: row.comment ?? comments.get(row.commentId ?? ""),
    root: rootOf(row),
    isRootFiltered: filteredParents.has(rootOf(row)?.id ?? ""),
  });
  return {
    comments,
    documents: await fetchAll(documentIds, documentSchema, (variables) => request(DOCUMENTS, variables)),
    labels: await fetchAll(
      rows.flatMap((row) => row.issue?.labelIds ?? []),
      labelSchema,
      (variables) => request(LABELS, variables),
    ),
    rare: await fetchRare(rows, request),
    filteredParents,
    asideReplies: asidesFor ? await findAsides(rows.map(threadOf), asidesFor, request) : new Set(),
  };
}
