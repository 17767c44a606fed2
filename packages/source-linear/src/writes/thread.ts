import * as z from "zod";
import { type Client, failedFor } from "../client/index.js";
import { readAnswer } from "../polling/queries.js";

/** The fields of `CommentCreateInput` that say where a comment goes. */
export type Address = Record<string, string | undefined>;

const THREAD = "query ReplyThread($id: String!) { comment(id: $id) { id parentId documentContentId } }";
const commentSchema = z.object({
  id: z.string(),
  parentId: z.string().nullish(),
  documentContentId: z.string().nullish(),
});
const updateSchema = z.object({
  update: z.object({ comments: z.object({ nodes: z.array(commentSchema) }) }),
});

/** A reply names the resource that its thread does, and an inline thread's is the description, not the issue. */
export async function inThread(client: Client, place: Address, id: string): Promise<Address> {
  const { comment } = readAnswer(z.object({ comment: commentSchema }), await client.request(THREAD, { id }));
  const { documentContentId } = comment;
  return { parentId: comment.parentId ?? id, ...(documentContentId ? { documentContentId } : place) };
}

export function inThreadIfAny(client: Client, place: Address, id: string): Promise<Address> {
  return inThread(client, place, id).catch((error: unknown) =>
    failedFor(error, "not-found") ? place : Promise.reject(error),
  );
}

/** An update has one thread, so any of its comments leads to the root. */
export async function rootOfUpdate(
  client: Client,
  kind: "projectUpdate" | "initiativeUpdate",
  id: string,
): Promise<string | undefined> {
  const query = `query UpdateThread($id: String!) { update: ${kind}(id: $id) { comments(first: 1) { nodes { id parentId } } } }`;
  const [comment] = readAnswer(updateSchema, await client.request(query, { id })).update.comments.nodes;
  return comment?.parentId ?? comment?.id;
}
