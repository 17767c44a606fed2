import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { failedFor } from "../client/index.js";
import type { AuthorFilter } from "../filters.js";
import { isRare, RARE_FIELDS, type RareRow, rareSchema } from "./rare-subjects.js";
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
}

const MAX_PAGE_SIZE = 250;

function byIds(field: string, selection: string, variables = ""): string {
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
const MAX_EMPTY_PAGES = 20;

async function fetchAll<Entity extends { id: string }>(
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

/** A record is worth having without its title, so what Linear will not serve here holds nothing up. */
async function fetchRare(rows: readonly Row[], request: Request): Promise<Map<string, RareRow>> {
  const ids = rows.filter(isRare).map(({ id }) => id);
  try {
    return await fetchAll(ids, rareSchema, (variables) => request(RARE, variables));
  } catch (error) {
    // Of several rows, the caller finds the one that fails by halving them.
    const isThisRow = ids.length === 1 && failedFor(error, "not-found", "unresolved");
    if (isThisRow || (failedFor(error, "refused") && error.code === "api")) return new Map();
    throw error;
  }
}

/** A row names its parent's author by id and name alone, which is too little for the filters. */
async function filterParents(
  rows: readonly Row[],
  request: Request,
  mayRead: AuthorFilter,
): Promise<Set<string>> {
  const ids = rows.flatMap((row) => row.parentCommentId ?? row.parentComment?.id ?? []);
  const schema = rowSchema.pick({ id: true, actor: true, botActor: true, externalUserActor: true });
  const authors = await fetchAll(ids, schema, (variables) => request(AUTHORS, variables));
  const filtered = new Set(ids);
  for (const [id, author] of authors) if (mayRead(actorOf(author))) filtered.delete(id);
  return filtered;
}

/** Fetches what rows carry only the ids of. Most polls need no request. */
export async function lookUp(
  rows: readonly Row[],
  request: Request,
  { textsOmitted = false, mayRead }: { textsOmitted?: boolean; mayRead: AuthorFilter | undefined },
): Promise<Lookups> {
  const bare = rows.filter((row) => row.documentId ?? row.postId);
  const commentIds = bare.flatMap((row) => [row.commentId, row.parentCommentId]);
  const documentIds = bare.map((row) => row.documentId);
  return {
    comments: await fetchAll(commentIds, commentSchema, (variables) =>
      request(COMMENTS, { ...variables, texts: !textsOmitted }),
    ),
    documents: await fetchAll(documentIds, documentSchema, (variables) => request(DOCUMENTS, variables)),
    labels: await fetchAll(
      rows.flatMap((row) => row.issue?.labelIds ?? []),
      labelSchema,
      (variables) => request(LABELS, variables),
    ),
    rare: await fetchRare(rows, request),
    filteredParents: mayRead ? await filterParents(rows, request, mayRead) : new Set(),
  };
}
