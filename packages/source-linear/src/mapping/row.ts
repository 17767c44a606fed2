import * as z from "zod";

const COMMENT_IDS = "commentId parentCommentId reactionEmoji";
const TEXT = "@include(if: $texts)";
export const USER_FIELDS = "id name displayName email app guest";
export const COMMENT_FIELDS = `id url body ${TEXT}`;
export const COMMENT_AUTHOR = `user { ${USER_FIELDS} }`;
const THREAD = `${COMMENT_IDS} comment { ${COMMENT_FIELDS} } parentComment { ${COMMENT_FIELDS} ${COMMENT_AUTHOR} }`;
export const BOT_FIELDS = "id name type";
export const EXTERNAL_USER_FIELDS = "id name displayName email";
/** A comment's author, under the names that a notification gives its actor. */
export const COMMENT_ACTORS = `actor: user { ${USER_FIELDS} } botActor { ${BOT_FIELDS} } externalUserActor: externalUser { ${EXTERNAL_USER_FIELDS} }`;
export const TEAM_FIELDS = "id key name";
// Labels come as ids: a list of them in each row would triple the cost of an idle poll.
export const issueFields = (
  labels: boolean,
): string => `id identifier title url priority priorityLabel description ${TEXT}
      state { name type }
      assignee { id name }
      delegate { id }
      project { id name url }${labels ? " labelIds" : ""}`;
export const PROJECT_FIELDS = `id name url description ${TEXT}`;
export const UPDATE_FIELDS = `url body ${TEXT}`;
const INITIATIVE = `initiative { name url description ${TEXT} } initiativeUpdate { ${UPDATE_FIELDS} }`;

/** Fields that are asked for only where they are needed, as each makes every row larger. */
export interface RowExtras {
  labels?: boolean;
  closingTimes?: boolean;
  /** Linear refuses these to an app without their scope. */
  initiatives?: boolean;
}

/** Spread `...Row` on a notification, and declare `$texts: Boolean!`. Without texts, any row fits a response. */
export const rowFragments = ({
  labels = false,
  closingTimes,
  initiatives,
}: RowExtras): string => `fragment Row on Notification {
  id type createdAt
  actor { ${USER_FIELDS} }
  botActor { ${BOT_FIELDS} }
  externalUserActor { ${EXTERNAL_USER_FIELDS} }
  ... on IssueNotification {
    ${THREAD}
    team { ${TEAM_FIELDS} }
    issue { ${issueFields(labels)}${closingTimes ? " completedAt canceledAt" : ""} }
  }
  ... on ProjectNotification {
    ${THREAD} projectMilestoneId projectUpdateId
    project { ${PROJECT_FIELDS} }
    projectUpdate { ${UPDATE_FIELDS} }
  }
  ... on InitiativeNotification {
    ${THREAD} initiativeId initiativeUpdateId
    ${initiatives ? INITIATIVE : ""}
  }
  ... on DocumentNotification { ${COMMENT_IDS} documentId }
  ... on PostNotification { ${COMMENT_IDS} postId }
}`;

// Which fields a row has depends on its concrete type, and Linear adds types: only identities are required.
const id = z.string();
const text = z.string().nullish();
const flag = z.boolean().nullish();
const person = z.object({ id, name: text }).nullish();
const account = z
  .object({ id, name: text, displayName: text, email: text, app: flag, guest: flag })
  .nullish();
const project = z.object({ id, name: text, url: text, description: text }).nullish();
const update = z.object({ url: text, body: text }).nullish();

export const commentSchema = z.object({ id, url: text, body: text, user: account });

export const rowSchema = z.object({
  id,
  type: z.string(),
  createdAt: z.string().refine((time) => !Number.isNaN(Date.parse(time)), "not a time"),
  actor: account,
  botActor: z.object({ id: text, name: text, type: text }).nullish(),
  externalUserActor: account,
  commentId: text,
  parentCommentId: text,
  reactionEmoji: text,
  comment: commentSchema.nullish(),
  parentComment: commentSchema.nullish(),
  team: z.object({ id, key: text, name: text }).nullish(),
  issue: z
    .object({
      id,
      identifier: text,
      title: text,
      url: text,
      priority: z.number().nullish(),
      priorityLabel: text,
      description: text,
      state: z.object({ name: text, type: text }).nullish(),
      completedAt: text,
      canceledAt: text,
      assignee: person,
      delegate: z.object({ id }).nullish(),
      labelIds: z.array(id).optional(),
      project,
    })
    .nullish(),
  project,
  projectMilestoneId: text,
  projectUpdateId: text,
  projectUpdate: update,
  initiativeId: text,
  initiative: z.object({ name: text, url: text, description: text }).nullish(),
  initiativeUpdateId: text,
  initiativeUpdate: update,
  documentId: text,
  postId: text,
});

/** A notification as Linear serves it. */
export type Row = z.infer<typeof rowSchema>;
export type CommentRow = z.infer<typeof commentSchema>;

let compiledSchema: typeof rowSchema | undefined;

/** Copies nothing. The schema is compiled for the first row, so that an idle poll does not pay for it. */
export function isRow(node: unknown): node is Row {
  compiledSchema ??= z.compile(rowSchema);
  return compiledSchema.validate(node);
}
