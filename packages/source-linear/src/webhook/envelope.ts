import * as z from "zod";
import { linearTimeSchema } from "../polling/cursor.js";

// The parts of Linear's `EntityWebhookPayload` that are read. Ids, names of types and emoji reach keys
// and logs, so each has a narrow form.

const id = z.string().regex(/^[\w-]{1,64}$/);
const maybeId = id.nullish();
const child = z.object({ id }).nullish();
const word = z
  .string()
  .regex(/^[A-Za-z]{1,40}$/)
  .catch("unknown");
const name = z.string().nullish();
const identifier = z
  .string()
  .regex(/^\w{1,20}-\d{1,10}$/)
  .optional()
  .catch(undefined);
const issue = z.object({ id, identifier }).nullish();
const comment = z.object({ id, userId: maybeId, issueId: maybeId, projectUpdateId: maybeId }).nullish();
const author = { userId: maybeId, user: child, externalUserId: maybeId };

export const headSchema = z.object({ type: word, action: word });

export const issueEnvelopeSchema = z.object({
  actor: z.object({ id, type: name, name, email: name, url: name, service: name }).nullish(),
  data: z.object({ id, identifier, updatedAt: linearTimeSchema, delegateId: maybeId, delegate: child }),
  updatedFrom: z.object({ delegateId: maybeId }).nullish(),
});

export const reactionEnvelopeSchema = z.object({
  data: z.object({
    ...author,
    emoji: z.string().regex(/^[^\s\p{Cc}]{1,100}$/u),
    createdAt: linearTimeSchema,
    commentId: maybeId,
    comment,
    issueId: maybeId,
    issue,
    projectUpdateId: maybeId,
    projectUpdate: child,
  }),
});

export const commentEnvelopeSchema = z.object({
  data: z.object({
    ...author,
    id,
    createdAt: linearTimeSchema,
    parent: comment,
    issueId: maybeId,
    issue,
    projectUpdateId: maybeId,
    projectUpdate: child,
  }),
});

export type SignedActor = z.infer<typeof issueEnvelopeSchema>["actor"];
