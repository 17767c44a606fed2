import { isoTime, type SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { type ClientSettings, createClient, failedFor } from "../client/index.js";
import { readAnswer } from "../polling/queries.js";

const MARK_READ = `mutation MarkRead($id: String!, $readAt: DateTime!) {
  notificationUpdate(id: $id, input: { readAt: $readAt }) { success }
}`;
const updatedSchema = z.object({ notificationUpdate: z.object({ success: z.literal(true) }) });

/** One by one, because Linear's bulk form takes unseen notifications on the same issue with it. */
export async function markRead(
  settings: ClientSettings,
  ids: readonly string[],
  context: SourceContext,
): Promise<void> {
  const client = createClient(settings, context);
  const readAt = isoTime(context.clock.now());
  for (const id of ids) {
    try {
      readAnswer(updatedSchema, await client.request(MARK_READ, { id, readAt }));
    } catch (error) {
      // One that is gone is no longer unread.
      if (!failedFor(error, "not-found")) throw error;
    }
  }
}
