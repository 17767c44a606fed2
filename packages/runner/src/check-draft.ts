import {
  ACTOR_KINDS,
  type Draft,
  EVENTS,
  InboxError,
  type IssueNow,
  jsonBytesOver,
  notice,
  type Stop,
} from "@linear-inbox/core";
import * as z from "zod";

const MAX_RECORD_BYTES = 10_000_000;
const MAX_KEY_LENGTH = 500;

const text = z.string();
const key = text.min(1).max(MAX_KEY_LENGTH);
const time = text.refine((value) => !Number.isNaN(Date.parse(value)), "expected an ISO time");
const issueSchema = z.object({ id: text, identifier: text });
const stopsSchema = z.array(
  z.object({ key, kind: z.enum(["unassigned", "closed"]), issue: issueSchema, createdAt: time }),
);
const scopeSchema = z.object({
  team: z.object({ id: text, key: text, name: text }).optional(),
  project: z.object({ id: text, name: text }).optional(),
  issue: issueSchema.optional(),
  document: z.object({ id: text }).optional(),
  initiative: z.object({ id: text }).optional(),
  labels: z.array(z.object({ id: text, name: text })).optional(),
  priority: z.int().min(1).max(1000).optional(),
});

const issuesSchema = z.array(
  z.object({
    id: text,
    scope: scopeSchema,
    isOwnChange: z.boolean().optional(),
    blockers: z.array(text).optional(),
  }),
);

const draftSchema = z.object({
  key,
  event: z.enum(EVENTS),
  summary: text,
  content: text,
  url: text.optional(),
  createdAt: time,
  actor: z.object({
    id: text,
    name: text,
    handle: text.optional(),
    email: text.optional(),
    kind: z.enum(ACTOR_KINDS),
  }),
  scope: scopeSchema.optional(),
  uncondensed: text.optional(),
  asksToStop: z.literal(true).optional(),
  fromGuest: z.literal(true).optional(),
  thread: key.optional(),
  aside: z.literal(true).optional(),
  obsolete: z.enum(["closed", "unassigned"]).optional(),
  data: z.custom<never>().optional(),
});

/** Compiled for the first record, so that an idle poll does not pay for it. */
let compiledSchema: typeof draftSchema | undefined;

function refusal(source: string, what: string, { issues: [issue] }: z.ZodError): InboxError {
  return new InboxError(
    "api",
    `source ${source} gave a bad ${what}: ${issue?.path.join(".")}: ${issue?.message}`,
    {
      fix: "Correct the source. Its cursor was kept.",
    },
  );
}

export function checkIssues(source: string, issues: readonly IssueNow[] = []): IssueNow[] {
  const { data, error } = issuesSchema.safeParse(issues);
  if (data) return data;
  throw refusal(source, "issue", error);
}

export function checkStops(source: string, stops: readonly Stop[] = []): Stop[] {
  const { data, error } = stopsSchema.safeParse(stops);
  if (data) return data;
  throw refusal(source, "stop", error);
}

/** A source may be plain JavaScript. This keeps the known fields only, so none can pose as `seq` or `route`. */
export function checkDraft(source: string, draft: Draft): Draft {
  compiledSchema ??= z.compile(draftSchema);
  const { data: fields, error } = compiledSchema.safeParse(draft);
  if (fields) return Object.assign(fields, { data: draft.data }) as Draft;
  throw refusal(source, "record", error);
}

/** A record past the limit gives way to a notice, so that it cannot block those behind it. */
export function withinLimit(draft: Draft): Draft {
  const bytes = jsonBytesOver(draft, MAX_RECORD_BYTES);
  if (bytes === undefined) return draft;
  const summary = `Skipped ${draft.key}: it has ${bytes} bytes, and a record may have ${MAX_RECORD_BYTES}`;
  return notice({
    key: `oversized:${draft.key}`,
    summary,
    content: `${summary}. Read it at its source${draft.url ? `: ${draft.url.slice(0, 2000)}` : "."}`,
    createdAt: draft.createdAt,
    data: { notice: "oversized", key: draft.key, bytes },
  });
}
