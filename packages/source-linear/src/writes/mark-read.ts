import { isoTime, type SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { type ClientSettings, failedFor } from "../client/index.js";
import { batchOf, byId } from "./batch.js";

const UPDATE = {
  name: "notificationUpdate",
  selection: "success",
  schema: z.object({ success: z.literal(true) }),
};

/** Each by its id, because Linear's bulk form takes unseen notifications on the same issue with it. */
export async function markRead(
  settings: ClientSettings,
  ids: readonly string[],
  context: SourceContext,
): Promise<void> {
  const batch = batchOf(settings, context);
  const readAt = isoTime(context.clock.now());
  async function mark(id: string): Promise<void> {
    try {
      await batch.change({
        ...UPDATE,
        args: { ...byId(id), input: ["NotificationUpdateInput!", { readAt }] },
      });
    } catch (error) {
      // One that is gone is no longer unread.
      if (!failedFor(error, "not-found")) throw error;
    }
  }
  await Promise.all(ids.map(mark));
}
