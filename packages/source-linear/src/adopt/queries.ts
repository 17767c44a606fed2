import * as z from "zod";
import {
  BOT_FIELDS,
  EXTERNAL_USER_FIELDS,
  issueFields,
  rowSchema,
  TEAM_FIELDS,
  USER_FIELDS,
} from "../mapping/index.js";

export const ASSIGNED_TYPE = "issueAssignedToYou";

const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const PAGE = "first: $first, after: $after, orderBy: createdAt";
const ACTORS = `actor { ${USER_FIELDS} } botActor { ${BOT_FIELDS} }`;
const CHANGES = `nodes { createdAt toAssigneeId toDelegate { id } ${ACTORS} } ${PAGE_INFO}`;

export const issuesQuery = (labels: boolean): string =>
  `query AssignedIssues($filter: IssueFilter!, $first: Int!, $after: String, $texts: Boolean!) {
  page: issues(filter: $filter, ${PAGE}) {
    nodes {
      ${issueFields(labels)} createdAt updatedAt team { ${TEAM_FIELDS} }
      actor: creator { ${USER_FIELDS} }
      history(first: 10, orderBy: createdAt) { ${CHANGES} }
    }
    ${PAGE_INFO}
  }
}`;

export const HISTORY = `query AssignmentHistory($id: String!, $first: Int!, $after: String) {
  issue(id: $id) { history(${PAGE}) { ${CHANGES} } }
}`;

export const NOTIFICATIONS = `query AssignmentNotifications($first: Int!, $after: String) {
  page: notifications(filter: { type: { in: ["${ASSIGNED_TYPE}"] } }, includeArchived: true, ${PAGE}) {
    nodes {
      id createdAt ${ACTORS} externalUserActor { ${EXTERNAL_USER_FIELDS} }
      ... on IssueNotification { issueId }
    }
    ${PAGE_INFO}
  }
}`;

const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
export const pageSchema = z.object({ page: z.object({ nodes: z.array(z.unknown()), pageInfo }) });

const actSchema = rowSchema.pick({ createdAt: true, actor: true, botActor: true, externalUserActor: true });
/** Who did something, and when. */
export type Act = z.infer<typeof actSchema>;

export const historySchema = z.object({
  nodes: z.array(
    actSchema.extend({
      toAssigneeId: z.string().nullish(),
      toDelegate: z.object({ id: z.string() }).nullish(),
    }),
  ),
  pageInfo,
});

export const notificationSchema = actSchema.extend({ id: z.string(), issueId: z.string().nullish() });
export type Notification = z.infer<typeof notificationSchema>;

/** Its own `Act` is its creation. */
export const issueSchema = rowSchema.shape.issue
  .unwrap()
  .unwrap()
  .extend({
    ...actSchema.shape,
    updatedAt: actSchema.shape.createdAt,
    team: rowSchema.shape.team,
    history: historySchema,
  });
export type Issue = z.infer<typeof issueSchema>;
