import type { EventDraft, Reply } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, createClient, failedFor } from "../client/index.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readAnswer } from "../polling/queries.js";
import { badRequest, withFix } from "../refusals.js";
import { derivedId } from "./derived-id.js";
import { type Address, inThread, inThreadIfAny, rootOfUpdate } from "./thread.js";

const MAX_REPLY_LENGTH = 50_000;
const FIXES = {
  gone: "The thread was deleted, or the key's user can no longer see it. Reply to another record.",
  refused:
    "Answer it in Linear. A thread that is synced from another tool, such as Intercom, takes no reply from here.",
};

const CREATE = `mutation Reply($input: CommentCreateInput!) {
  commentCreate(input: $input) { success comment { url } }
}`;
const createdSchema = z.object({
  commentCreate: z.object({ success: z.literal(true), comment: z.object({ url: z.string() }) }),
});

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

async function addressOf(
  client: Client,
  data: LinearData,
  place: Address,
  thread: string | undefined,
): Promise<Address> {
  const root = data.comment?.parentId ?? data.comment?.id;
  const kind = data.projectUpdate ? "projectUpdate" : "initiativeUpdate";
  const update = data[kind];
  if (update) return { ...place, parentId: root ?? (await rootOfUpdate(client, kind, update.id)) };
  if (root) return inThread(client, place, root);
  return thread ? inThreadIfAny(client, place, thread) : place;
}

async function create(client: Client, input: Address): Promise<{ url?: string; created: boolean }> {
  try {
    const answer = await client.request(CREATE, { input });
    return { url: readAnswer(createdSchema, answer).commentCreate.comment.url, created: true };
  } catch (error) {
    if (failedFor(error, "conflict")) return { created: false };
    throw error;
  }
}

/** A comment in the record's thread. Its id is fixed beforehand, so Linear itself refuses a repeat. */
export function prepareReply(
  settings: Settings,
  { key, data }: EventDraft<LinearData>,
  text: string,
  thread: string | undefined,
): Reply {
  checkText(text);
  const place = placeOf(data);
  if (!place) {
    throw badRequest(
      `The record ${key} names nothing in Linear that can take a comment`,
      "Answer it in Linear. Replies go to issues, projects, initiatives, their updates, documents and team updates.",
    );
  }
  const id = derivedId(settings.name, key, text);
  return {
    key: `comment:${id}`,
    thread: data.comment || thread ? undefined : id,
    async send(context) {
      const client = createClient(settings, context);
      try {
        const address = await addressOf(client, data, place, thread === id ? undefined : thread);
        // An earlier try of this reply is the root.
        if (address.parentId === id) return { id, created: false };
        const sent = await create(client, { id, body: text, ...address });
        const replacesThread = thread !== undefined && thread !== id && !address.parentId;
        return { id, ...sent, ...(replacesThread && { thread: id }) };
      } catch (error) {
        throw withFix(error, FIXES);
      }
    },
  };
}
