import * as z from "zod";
import { teamSchema } from "../filters.js";
import {
  COMMENT_ACTORS,
  namedViewerSchema,
  rowSchema,
  TEAM_FIELDS,
  VIEWER_FIELDS,
} from "../mapping/index.js";

/** For each of labels, sub-issues, relations, attachments and comments. */
export const MAX_LIST_LENGTH = 50;

const LINK = `id identifier title url archivedAt state { name type } team { ${TEAM_FIELDS} }`;
const COMMENT = `id url body createdAt ${COMMENT_ACTORS}`;
const page = (fields: string): string => `{ nodes { ${fields} } pageInfo { hasNextPage } }`;

// Linear lists by `createdAt` newest first, so `first` gives the newest comments.
export const contextQuery = ({
  variables = "",
  ofIssue = "",
  beside = "",
} = {}): string => `query IssueContext($id: String!, $first: Int!, $comments: Int!${variables}) {
  viewer { ${VIEWER_FIELDS} }
  issue(id: $id) {
    ${LINK} description priority priorityLabel branchName ${ofIssue}
    project { id name } assignee { id name } delegate { id name }
    parent { ${LINK} }
    labels(first: $first) ${page("name")}
    children(first: $first) ${page(LINK)}
    inverseRelations(first: $first) ${page(`type issue { ${LINK} }`)}
    attachments(first: $first) ${page("title url")}
    comments(first: $comments, orderBy: createdAt) ${page(`${COMMENT} parent { ${COMMENT} }`)}
  }
  ${beside}
}`;

const text = z.string();
const named = z.object({ id: text, name: text }).nullish();
const link = z.object({
  id: text,
  identifier: text,
  title: text,
  url: text,
  archivedAt: text.nullish(),
  state: z.object({ name: text, type: text }),
  team: teamSchema,
});
const comment = rowSchema
  .pick({ id: true, createdAt: true, actor: true, botActor: true, externalUserActor: true })
  .extend({ url: text, body: text });
const pageInfo = z.object({ hasNextPage: z.boolean() });

export const contextSchema = z.object({
  viewer: namedViewerSchema,
  issue: link.extend({
    description: text.nullish(),
    priority: z.number(),
    priorityLabel: text,
    branchName: text,
    project: named,
    assignee: named,
    delegate: named,
    parent: link.nullish(),
    labels: z.object({ pageInfo, nodes: z.array(z.object({ name: text })) }),
    children: z.object({ pageInfo, nodes: z.array(link) }),
    inverseRelations: z.object({ pageInfo, nodes: z.array(z.object({ type: text, issue: link })) }),
    attachments: z.object({ pageInfo, nodes: z.array(z.object({ title: text, url: text })) }),
    comments: z.object({ pageInfo, nodes: z.array(comment.extend({ parent: comment.nullish() })) }),
  }),
});

export type ContextAnswer = z.infer<typeof contextSchema>;
export type LinkRow = z.infer<typeof link>;
export type CommentRow = z.infer<typeof comment>;
