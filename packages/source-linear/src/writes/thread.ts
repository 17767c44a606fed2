import * as z from "zod";
import { failedFor } from "../client/index.js";
import { type Batch, byId } from "./batch.js";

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

/** The root of the one thread that an update can have, if the place is an update and has it. */
export async function onlyThreadOf(batch: Batch, place: Address): Promise<string | undefined> {
  const name = place.projectUpdateId ? "projectUpdate" : "initiativeUpdate";
  const id = place[`${name}Id`];
  if (!id) return undefined;
  const [comment] = (await batch.lookUp({ ...UPDATE, name, args: byId(id) })).comments.nodes;
  return comment?.parentId ?? comment?.id;
}
