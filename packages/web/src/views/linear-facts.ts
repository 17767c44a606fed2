import type { InboxRecord } from "@linear-inbox/core";
import * as z from "zod";

const text = z.string().optional();
const update = z.object({ body: text }).optional();

/** What a card shows of `LinearData`. Any source may store any data, so its shape is what tells a Linear record. */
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
  projectUpdate: update,
  initiativeUpdate: update,
  comment: z.object({ body: text }).optional(),
  parentComment: z.object({ body: text, author: z.object({ name: z.string() }).optional() }).optional(),
  emoji: text,
  textsOmitted: z.boolean().optional(),
});

type Data = z.infer<typeof linearData>;

export interface LinearFacts extends Data {
  /** The issue's identifier, or the kind of thing. */
  tag: string | undefined;
  title: string;
  /** Markdown. */
  body: string | undefined;
}

function subjectOf({ issue, project, initiative, document }: Data): [tag?: string, title?: string] {
  if (issue) return [issue.identifier, issue.title];
  if (project) return ["Project", project.name];
  if (initiative) return ["Initiative", initiative.name];
  return document ? ["Document", document.title] : [];
}

function bodyOf({ textsOmitted, comment, issue, projectUpdate, initiativeUpdate }: Data): string | undefined {
  if (textsOmitted) return "*The text was too large to fetch.*";
  if (comment) return comment.body ?? "*The comment was deleted, or is no longer visible.*";
  return issue?.description ?? (projectUpdate ?? initiativeUpdate)?.body;
}

export function linearFacts(record: InboxRecord): LinearFacts | undefined {
  const { data } = linearData.safeParse(record.data);
  if (!data) return undefined;
  const [tag, title] = subjectOf(data);
  return { ...data, tag, title: title || record.summary, body: bodyOf(data) };
}
