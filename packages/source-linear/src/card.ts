import type { Card, EventDraft } from "@linear-inbox/core";
import * as z from "zod";

const URGENT = 1;

const text = z.string().optional();
const update = z.object({ body: text }).optional();

/** What a card shows of `LinearData`. The record's source may be unknown here, so its shape is what tells a Linear record. */
const linearData = z.object({
  notificationIds: z.array(z.string()),
  type: z.string(),
  issue: z
    .object({
      identifier: z.string(),
      title: z.string(),
      description: text,
      priority: z.number().optional(),
      state: z.object({ name: z.string(), type: z.string() }).optional(),
    })
    .optional(),
  team: z.object({ key: z.string(), name: z.string() }).optional(),
  project: z.object({ name: text }).optional(),
  initiative: z.object({ name: text }).optional(),
  document: z.object({ title: text }).optional(),
  subject: z.object({ kind: z.string(), title: text }).optional(),
  projectUpdate: update,
  initiativeUpdate: update,
  comment: z.object({ body: text }).optional(),
  parentComment: z.object({ body: text, author: z.object({ name: z.string() }).optional() }).optional(),
  emoji: text,
  textsOmitted: z.boolean().optional(),
});

type Data = z.infer<typeof linearData>;

function subjectOf({ issue, project, initiative, document, subject }: Data): [tag?: string, title?: string] {
  if (issue) return [issue.identifier, issue.title];
  if (project) return ["Project", project.name];
  if (initiative) return ["Initiative", initiative.name];
  if (subject) return [subject.kind, subject.title];
  return document ? ["Document", document.title] : [];
}

function bodyOf({ textsOmitted, comment, issue, projectUpdate, initiativeUpdate }: Data): string | undefined {
  if (textsOmitted) return "*The text was too large to fetch.*";
  if (comment) return comment.body ?? "*The comment was deleted, or is no longer visible.*";
  return issue?.description ?? (projectUpdate ?? initiativeUpdate)?.body;
}

/** Needs no key and no options, so it also serves a source that is off. */
export function linearCard(record: EventDraft): Card | undefined {
  const { data } = linearData.safeParse(record.data);
  if (!data) return undefined;
  const { issue, team, emoji, parentComment: parent } = data;
  const [tag, title] = subjectOf(data);
  return {
    tag,
    title: title || undefined,
    body: bodyOf(data),
    quote: parent?.body && `${parent.author ? `${parent.author.name}: ` : ""}${parent.body}`,
    badges: emoji ? [emoji] : [],
    urgent: issue?.priority === URGENT,
    state: issue?.state,
    team,
    linkText: "View in Linear",
  };
}
