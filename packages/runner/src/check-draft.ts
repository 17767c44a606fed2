import { ACTOR_KINDS, type Draft, EVENTS, InboxError, notice } from "@linear-inbox/core";
import * as z from "zod";

const MAX_RECORD_BYTES = 10_000_000;
const MAX_KEY_LENGTH = 500;

const text = z.string();
const draftSchema = z.object({
  key: text.min(1).max(MAX_KEY_LENGTH),
  event: z.enum(EVENTS),
  summary: text,
  content: text,
  url: text.optional(),
  createdAt: text.refine((time) => !Number.isNaN(Date.parse(time)), "expected an ISO time"),
  actor: z.object({
    id: text,
    name: text,
    handle: text.optional(),
    email: text.optional(),
    kind: z.enum(ACTOR_KINDS),
  }),
  scope: z
    .object({
      team: z.object({ id: text, key: text, name: text }).optional(),
      project: z.object({ id: text, name: text }).optional(),
      issue: z.object({ id: text, identifier: text }).optional(),
    })
    .optional(),
  uncondensed: text.optional(),
  data: z.custom<never>().optional(),
});

/** A source may be plain JavaScript. This keeps the known fields only, so none can pose as `seq` or `route`. */
export function checkDraft(source: string, draft: Draft): Draft {
  const { data: fields, error } = draftSchema.safeParse(draft);
  if (fields) return { ...fields, data: draft.data } as Draft;
  const [issue] = error.issues;
  throw new InboxError(
    "api",
    `source ${source} gave a bad record: ${issue?.path.join(".")}: ${issue?.message}`,
    {
      fix: "Correct the source. Its cursor was kept.",
    },
  );
}

/** A record past the limit gives way to a notice, so that it cannot block those behind it. */
export function withinLimit(draft: Draft): Draft {
  const bytes = Buffer.byteLength(JSON.stringify(draft));
  if (bytes <= MAX_RECORD_BYTES) return draft;
  const summary = `Skipped ${draft.key}: it has ${bytes} bytes, and a record may have ${MAX_RECORD_BYTES}`;
  return notice({
    key: `oversized:${draft.key}`,
    summary,
    content: `${summary}. Read it at its source${draft.url ? `: ${draft.url.slice(0, 2000)}` : "."}`,
    createdAt: draft.createdAt,
    data: { notice: "oversized", key: draft.key, bytes },
  });
}
