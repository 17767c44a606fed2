import * as z from "zod";
import { failedFor } from "../client/index.js";
import { type Batch, byId } from "./batch.js";
import type { Field } from "./fields.js";

/** The fields of `CommentCreateInput` that say where a comment goes. */
export type Address = Record<string, string | undefined>;

const commentSchema = z.object({
  id: z.string(),
  parentId: z.string().nullish(),
  documentContentId: z.string().nullish(),
});
const COMMENT = { name: "comment", selection: "id parentId documentContentId", schema: commentSchema };
const UPDATE = {
  selection: "comments(first: 1) { nodes { id parentId } }",
  schema: z.object({ comments: z.object({ nodes: z.array(commentSchema) }) }),
};
const PAGE_SIZE = 100;
const MAX_PAGES = 10;
const ROOTS_FILTER = { issue: { null: true }, projectUpdate: { null: true }, parent: { null: true } };
const ROOTS = {
  name: "comments",
  selection: "nodes { id post { id } } pageInfo { hasNextPage endCursor }",
  schema: z.object({
    nodes: z.array(z.object({ id: z.string(), post: z.object({ id: z.string() }).nullable() })),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  }),
};

/**
 * A reply names the resource that its thread does, and an inline thread's is the description, not the issue.
 * Undefined if the comment is gone.
 */
export async function inThread(batch: Batch, place: Address, id: string): Promise<Address | undefined> {
  try {
    const { parentId, documentContentId } = await batch.lookUp({ ...COMMENT, args: byId(id) });
    return { parentId: parentId ?? id, ...(documentContentId ? { documentContentId } : place) };
  } catch (error) {
    if (failedFor(error, "not-found")) return undefined;
    throw error;
  }
}

/**
 * No query or filter reaches a team update, so its root is looked for among the newest roots that may be on one.
 * Linear does not promise the type `Post`, so a refusal counts as no root.
 */
async function rootOfPost(batch: Batch, id: string): Promise<string | undefined> {
  let after: string | null = null;
  try {
    for (let page = 0; page < MAX_PAGES; page++) {
      const args: Field["args"] = {
        filter: ["CommentFilter", ROOTS_FILTER],
        first: ["Int", PAGE_SIZE],
        after: ["String", after],
      };
      const { nodes, pageInfo } = await batch.lookUp({ ...ROOTS, args });
      const root = nodes.find(({ post }) => post?.id === id);
      if (root || !pageInfo.hasNextPage) return root?.id;
      after = pageInfo.endCursor;
    }
  } catch (error) {
    if (!failedFor(error, "refused") || error.code !== "api") throw error;
  }
  return undefined;
}

/** The root of the one thread that an update can have, if the place is an update and has it. */
export async function onlyThreadOf(batch: Batch, place: Address): Promise<string | undefined> {
  if (place.postId) return rootOfPost(batch, place.postId);
  const name = place.projectUpdateId ? "projectUpdate" : "initiativeUpdate";
  const id = place[`${name}Id`];
  if (!id) return undefined;
  const [comment] = (await batch.lookUp({ ...UPDATE, name, args: byId(id) })).comments.nodes;
  return comment?.parentId ?? comment?.id;
}
