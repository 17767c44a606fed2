import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import type { Client, Usage } from "./client.js";
import { replaceFile } from "./replace-file.js";

const conversationSchema = z.object({
  id: z.string().regex(/^\w[\w-]*$/),
  /** As the client last reported it. */
  usage: z
    .object({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number().optional() })
    .optional(),
});

/** A lane's conversation with one client. */
export type Conversation = z.output<typeof conversationSchema>;

/** Beside the lanes' folders, where no agent can write. */
export function conversationFile(dir: string, client: string): string {
  return join(dirname(dir), ".conversations", `${basename(dir)}.${client}.json`);
}

export function readConversation(file: string): Conversation | undefined {
  try {
    return conversationSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function saveConversation(file: string, conversation: Conversation): void {
  try {
    replaceFile(file, JSON.stringify(conversation));
  } catch {
    // A full disk must not cost the answer. With no file, the next turn takes the folder's latest conversation.
  }
}

/** What one turn spent, from a report that may count earlier turns too. */
export function usageSince(before: Usage | undefined, reported: Usage, { runningTotals }: Client): Usage {
  const usage = { ...reported };
  for (const key of runningTotals) {
    const [total, earlier = 0] = [reported[key], before?.[key]];
    if (total !== undefined && total >= earlier) usage[key] = Number((total - earlier).toFixed(6));
  }
  return usage;
}
