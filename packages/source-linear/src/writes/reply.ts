import { createHash } from "node:crypto";
import {
  type EventDraft,
  InboxError,
  type Reply,
  type SentReply,
  type SourceContext,
} from "@linear-inbox/core";
import * as z from "zod";
import { createClient, failedFor } from "../client/index.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readAnswer } from "../polling/queries.js";

const MAX_REPLY_LENGTH = 50_000;

const CREATE = `mutation Reply($input: CommentCreateInput!) {
  commentCreate(input: $input) { success comment { url } }
}`;
const createdSchema = z.object({
  commentCreate: z.object({ success: z.literal(true), comment: z.object({ url: z.string() }) }),
});

/** A hash in the form of a UUID v4, the only form that Linear takes. */
function commentId(...parts: string[]): string {
  const bytes = createHash("sha256").update(JSON.stringify(parts)).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x40, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString("hex", 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The most specific first: an issue's record names its project too, and an update's names its owner. */
function placeOf(data: LinearData): Record<string, string> | undefined {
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
  if (text.trim() === "")
    throw new InboxError("usage", "The reply is empty", { fix: "Give the comment's text." });
  if (text.length <= MAX_REPLY_LENGTH) return;
  throw new InboxError(
    "usage",
    `The reply has ${text.length} characters, and the limit is ${MAX_REPLY_LENGTH}`,
    {
      fix: "Shorten it, or send it as several replies.",
    },
  );
}

/** A comment in the record's thread. Its id is fixed beforehand, so Linear itself refuses a repeat. */
export function prepareReply(settings: Settings, { key, data }: EventDraft<LinearData>, text: string): Reply {
  checkText(text);
  const place = placeOf(data);
  if (!place) {
    throw new InboxError("usage", `The record ${key} names nothing in Linear that can take a comment`, {
      fix: "Answer it in Linear. Replies go to issues, projects, initiatives, their updates, documents and team updates.",
    });
  }
  const id = commentId(settings.name, key, text);
  const input = { id, body: text, parentId: data.comment?.parentId ?? data.comment?.id, ...place };

  async function send(context: SourceContext): Promise<SentReply> {
    try {
      const answer = await createClient(settings, context).request(CREATE, { input });
      return { id, url: readAnswer(createdSchema, answer).commentCreate.comment.url, created: true };
    } catch (error) {
      if (failedFor(error, "conflict")) return { id, created: false };
      if (!failedFor(error, "not-found")) throw error;
      throw new InboxError("api", error.message, {
        fix: "The thread was deleted, or the key's user can no longer see it. Reply to another record.",
      });
    }
  }
  return { key: `comment:${id}`, send };
}
