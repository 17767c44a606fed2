import type { EventDraft, Reply, SentReply } from "@linear-inbox/core";
import * as z from "zod";
import { failedFor, RequestError } from "../client/index.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { badRequest, withFix } from "../refusals.js";
import { type Batch, batchOf, byId } from "./batch.js";
import { derivedId } from "./derived-id.js";
import { type Address, inThread, onlyThreadOf } from "./thread.js";

const MAX_REPLY_LENGTH = 50_000;
const FIXES = {
  gone: "What it answers was deleted, or the key's user can no longer see it. Reply to another record.",
  refused: "Check that the key's user may comment there, or answer it in Linear.",
};

const userSchema = z.object({ id: z.string() });
const authorSchema = z.object({ user: userSchema.nullable() });
const createdSchema = z.object({ success: z.literal(true), comment: z.object({ url: z.string() }) });

/** The most specific first: an issue's record names its project too, and an update's names its owner. */
function placeOf(data: LinearData): Address | undefined {
  if (data.issue) return { issueId: data.issue.id };
  if (data.projectUpdate) return { projectUpdateId: data.projectUpdate.id };
  if (data.initiativeUpdate) return { initiativeUpdateId: data.initiativeUpdate.id };
  // Linear's input has no field for a milestone, and its project would be the wrong place.
  if (data.projectMilestone) return undefined;
  if (data.project) return { projectId: data.project.id };
  if (data.initiative) return { initiativeId: data.initiative.id };
  if (data.document?.documentContentId) return { documentContentId: data.document.documentContentId };
  return data.post && { postId: data.post.id };
}

function checkText(text: string): void {
  if (text.trim() === "") throw badRequest("The reply is empty", "Give the comment's text.");
  if (text.length <= MAX_REPLY_LENGTH) return;
  throw badRequest(
    `The reply has ${text.length} characters, and the limit is ${MAX_REPLY_LENGTH}`,
    "Shorten it, or send it as several replies.",
  );
}

/** The places to try, best first: the record's thread, the thread of an earlier reply, and a new thread. */
async function* addressesOf(
  batch: Batch,
  data: LinearData,
  place: Address,
  thread: string | undefined,
): AsyncGenerator<Address> {
  for (const id of [data.comment?.parentId ?? data.comment?.id, thread]) {
    const address = id && (await inThread(batch, place, id));
    if (address) yield address;
  }
  yield { ...place, parentId: await onlyThreadOf(batch, place) };
}

/** The viewer's id, if this comment is someone else's. */
async function viewerUnlessAuthor(batch: Batch, id: string): Promise<string | undefined> {
  try {
    const [{ user }, viewer] = await Promise.all([
      batch.lookUp({ name: "comment", args: byId(id), selection: "user { id }", schema: authorSchema }),
      batch.lookUp({ name: "viewer", args: {}, selection: "id", schema: userSchema }),
    ]);
    return user && user.id !== viewer.id ? viewer.id : undefined;
  } catch (error) {
    if (failedFor(error, "not-found")) return undefined;
    throw error;
  }
}

async function create(batch: Batch, id: string, fields: Address, isOwnId = false): Promise<SentReply> {
  try {
    const field = { name: "commentCreate", selection: "success comment { url }", schema: createdSchema };
    const made = await batch.change({
      ...field,
      args: { input: ["CommentCreateInput!", { id, ...fields }] },
    });
    return { id, url: made?.comment.url, created: true };
  } catch (error) {
    if (!failedFor(error, "conflict")) throw error;
    // Another user's inbox, whose source has the same name, may have given the same answer.
    const viewer = isOwnId ? undefined : await viewerUnlessAuthor(batch, id);
    return viewer ? create(batch, derivedId(id, viewer), fields, true) : { id, created: false };
  }
}

/**
 * A comment in the record's thread, or beside it if that is gone or takes no reply.
 * Its id is fixed beforehand and is the same in either place, so Linear itself refuses a repeat.
 */
export function prepareReply(
  settings: Settings,
  { key, data }: EventDraft<LinearData>,
  text: string,
  thread: string | undefined,
  sourceName = settings.name,
): Reply {
  checkText(text);
  const place = placeOf(data);
  if (!place) {
    throw badRequest(
      `The record ${key} names nothing in Linear that can take a comment`,
      "Answer it in Linear. Replies go to issues, projects, initiatives, their updates, documents and team updates.",
    );
  }
  const id = derivedId(sourceName, key, text);
  const meantThread = data.comment || thread ? undefined : id;
  return {
    key: `comment:${id}`,
    thread: meantThread,
    async send(context) {
      const batch = batchOf(settings, context);
      let refusal: unknown;
      try {
        for await (const address of addressesOf(batch, data, place, thread === id ? undefined : thread)) {
          // An earlier try of this reply is the root.
          if (address.parentId === id) return { id, created: false };
          try {
            const sent = await create(batch, id, { body: text, ...address });
            const isNewThread = !address.parentId && sent.id !== (thread ?? meantThread);
            return { ...sent, ...(isNewThread && { thread: sent.id }) };
          } catch (error) {
            refusal = error;
            if (!(error instanceof RequestError && error.code === "api" && error.permanent)) break;
          }
        }
      } catch (error) {
        refusal = error;
      }
      throw withFix(refusal, FIXES);
    },
  };
}
