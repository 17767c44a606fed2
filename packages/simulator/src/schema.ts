import { assertObjectType, assertScalarType, buildSchema, type GraphQLSchema } from "graphql";
import type { Issue, User } from "./entities.js";
import { labelNamed } from "./labels.js";
import { shortList } from "./short-list.js";
import { profileUrl } from "./workspace.js";

const notificationFields = `
  id: ID!
  type: String!
  createdAt: DateTime!
  updatedAt: DateTime!
  readAt: DateTime
  archivedAt: DateTime
  user: User!
  actor: User
  botActor: ActorBot
  externalUserActor: ExternalUser`;

const commentIds = "commentId: String parentCommentId: String reactionEmoji: String";
const commentJoins = "comment: Comment parentComment: Comment";
const pageArguments = "first: Int, after: String, includeArchived: Boolean, orderBy: PaginationOrderBy";
const payload = "success: Boolean! lastSyncId: Float!";
const issueInput = `
  title: String description: String priority: Int stateId: String
  assigneeId: String delegateId: String parentId: String`;
const logic = (filter: string): string => `and: [${filter}!] or: [${filter}!]`;
const comments = `comments(filter: CommentFilter, ${pageArguments}): CommentConnection!`;
const times = "createdAt: DateComparator updatedAt: DateComparator";
const dateOperators = ["eq", "neq", "gt", "gte", "lt", "lte"]
  .map((name) => `${name}: DateTimeOrDuration`)
  .join(" ");
const userFilter = `
  id: IDComparator name: StringComparator displayName: StringComparator email: StringComparator
  app: BooleanComparator isMe: BooleanComparator`;
const commentFilter = `
  id: IDComparator user: UserFilter ${times}
  issue: NullableIssueFilter projectUpdate: NullableProjectUpdateFilter parent: NullableCommentFilter`;
const fromTo = (name: string, type: string): string => `from${name}: ${type} to${name}: ${type}`;
const fromToWithId = (name: string, type: string): string =>
  `${fromTo(name, type)} ${fromTo(`${name}Id`, "String")}`;

/** The part of Linear's schema that the simulator serves. A test holds it against the whole. */
export const schema: GraphQLSchema = buildSchema(`
  scalar DateTime
  scalar DateTimeOrDuration
  enum PaginationOrderBy { createdAt updatedAt }

  type Query {
    viewer: User!
    user(id: String!): User!
    externalUser(id: String!): ExternalUser!
    issue(id: String!): Issue!
    comment(id: String): Comment!
    projectUpdate(id: String!): ProjectUpdate!
    initiativeUpdate(id: String!): InitiativeUpdate!
    issueLabels(filter: IssueLabelFilter, ${pageArguments}): IssueLabelConnection!
    team(id: String!): Team!
    teams(filter: TeamFilter, ${pageArguments}): TeamConnection!
    users(filter: UserFilter, ${pageArguments}): UserConnection!
    workflowStates(filter: WorkflowStateFilter, ${pageArguments}): WorkflowStateConnection!
    issues(filter: IssueFilter, ${pageArguments}): IssueConnection!
    notifications(filter: NotificationFilter, last: Int, before: String, ${pageArguments}): NotificationConnection!
    comments(filter: CommentFilter, ${pageArguments}): CommentConnection!
    documents(filter: DocumentFilter, ${pageArguments}): DocumentConnection!
    initiatives(first: Int): InitiativeConnection!
    customers(first: Int): CustomerConnection!
  }

  type Subscription { notificationCreated: Notification! }

  type Mutation {
    commentCreate(input: CommentCreateInput!): CommentPayload!
    notificationUpdate(id: String!, input: NotificationUpdateInput!): NotificationPayload!
    reactionCreate(input: ReactionCreateInput!): ReactionPayload!
    attachmentCreate(input: AttachmentCreateInput!): AttachmentPayload!
    issueUpdate(id: String!, input: IssueUpdateInput!): IssuePayload!
    issueCreate(input: IssueCreateInput!): IssuePayload!
    issueArchive(id: String!, trash: Boolean): IssueArchivePayload!
    issueDelete(id: String!): IssueArchivePayload!
    issueUnarchive(id: String!): IssueArchivePayload!
    commentUpdate(id: String!, input: CommentUpdateInput!): CommentPayload!
    commentDelete(id: String!): DeletePayload!
    notificationArchive(id: String!): NotificationArchivePayload!
  }
  input ReactionCreateInput { id: String emoji: String! commentId: String issueId: String }
  input AttachmentCreateInput { issueId: String! url: String! title: String! }
  input IssueCreateInput { id: String teamId: String! subscriberIds: [String!] ${issueInput} }
  input IssueUpdateInput { ${issueInput} }
  input CommentUpdateInput { body: String }
  type IssueArchivePayload { ${payload} entity: Issue }
  type NotificationArchivePayload { ${payload} entity: Notification }
  type DeletePayload { ${payload} entityId: String! }
  type ReactionPayload { ${payload} reaction: Reaction! }
  type AttachmentPayload { ${payload} attachment: Attachment! }
  type IssuePayload { ${payload} issue: Issue }
  input CommentCreateInput {
    id: String
    body: String
    parentId: String
    issueId: String
    projectId: String
    projectUpdateId: String
    initiativeId: String
    initiativeUpdateId: String
    documentContentId: String
    postId: String
  }
  input NotificationUpdateInput { readAt: DateTime }
  type CommentPayload { ${payload} comment: Comment! }
  type NotificationPayload { ${payload} notification: Notification! }

  input IDComparator { eq: ID neq: ID in: [ID!] nin: [ID!] }
  input StringComparator { eq: String neq: String eqIgnoreCase: String in: [String!] nin: [String!] }
  input IssueIDComparator { eq: ID neq: ID in: [ID!] nin: [ID!] }
  input DateComparator { ${dateOperators} }
  input NullableDateComparator { ${dateOperators} null: Boolean }
  input NotificationFilter {
    id: IDComparator
    type: StringComparator
    createdAt: DateComparator
    updatedAt: DateComparator
    archivedAt: DateComparator
    and: [NotificationFilter!]
    or: [NotificationFilter!]
  }
  input CommentFilter { ${commentFilter} ${logic("CommentFilter")} }
  input NullableCommentFilter { null: Boolean ${commentFilter} ${logic("NullableCommentFilter")} }
  input NullableIssueFilter { null: Boolean id: IssueIDComparator }
  input NullableProjectUpdateFilter { null: Boolean }
  input IssueLabelFilter { id: IDComparator }
  input DocumentFilter { id: IDComparator }
  input BooleanComparator { eq: Boolean neq: Boolean }
  input TeamFilter { id: IDComparator key: StringComparator name: StringComparator ${logic("TeamFilter")} }
  input UserFilter { ${userFilter} ${logic("UserFilter")} }
  input NullableUserFilter { null: Boolean ${userFilter} ${logic("NullableUserFilter")} }
  input WorkflowStateFilter {
    id: IDComparator name: StringComparator type: StringComparator team: TeamFilter
    ${logic("WorkflowStateFilter")}
  }
  input IssueFilter {
    id: IssueIDComparator title: StringComparator team: TeamFilter state: WorkflowStateFilter
    assignee: NullableUserFilter delegate: NullableUserFilter creator: NullableUserFilter
    archivedAt: NullableDateComparator ${times} ${logic("IssueFilter")}
  }

  type PageInfo { hasNextPage: Boolean! endCursor: String hasPreviousPage: Boolean! startCursor: String }
  type TeamConnection { nodes: [Team!]! pageInfo: PageInfo! }
  type UserConnection { nodes: [User!]! pageInfo: PageInfo! }
  type NotificationConnection { nodes: [Notification!]! pageInfo: PageInfo! }
  type CommentConnection { nodes: [Comment!]! pageInfo: PageInfo! }
  type DocumentConnection { nodes: [Document!]! pageInfo: PageInfo! }
  type InitiativeConnection { nodes: [Initiative!]! pageInfo: PageInfo! }
  type CustomerConnection { nodes: [Customer!]! pageInfo: PageInfo! }
  type IssueConnection { nodes: [Issue!]! pageInfo: PageInfo! }
  type IssueHistoryConnection { nodes: [IssueHistory!]! pageInfo: PageInfo! }
  type IssueLabelConnection { nodes: [IssueLabel!]! pageInfo: PageInfo! }
  type IssueRelationConnection { nodes: [IssueRelation!]! pageInfo: PageInfo! }
  type AttachmentConnection { nodes: [Attachment!]! pageInfo: PageInfo! }
  type WorkflowStateConnection { nodes: [WorkflowState!]! pageInfo: PageInfo! }

  interface Notification { ${notificationFields} }
  type IssueNotification implements Notification {
    ${notificationFields} ${commentIds} ${commentJoins}
    issueId: String!
    issue: Issue!
    team: Team!
  }
  type ProjectNotification implements Notification {
    ${notificationFields} ${commentIds} ${commentJoins}
    projectId: String!
    project: Project!
    projectMilestoneId: String
    projectUpdateId: String
    projectUpdate: ProjectUpdate
  }
  type InitiativeNotification implements Notification {
    ${notificationFields} ${commentIds} ${commentJoins}
    initiativeId: String!
    initiative: Initiative
    initiativeUpdateId: String
    initiativeUpdate: InitiativeUpdate
  }
  type DocumentNotification implements Notification {
    ${notificationFields} ${commentIds}
    documentId: String!
  }
  type PostNotification implements Notification {
    ${notificationFields} ${commentIds}
    postId: String!
  }
  type PullRequestNotification implements Notification {
    ${notificationFields}
    pullRequestId: String!
    pullRequestCommentId: String
    pullRequest: PullRequest!
  }
  type CustomerNotification implements Notification { ${notificationFields} customer: Customer! }
  type CustomerNeedNotification implements Notification { ${notificationFields} customerNeed: CustomerNeed! }
  type OauthClientApprovalNotification implements Notification {
    ${notificationFields} oauthClientApproval: OauthClientApproval!
  }
  type ProductAnnouncementNotification implements Notification {
    ${notificationFields} productAnnouncement: ProductAnnouncement!
  }
  type UsageAlertNotification implements Notification { ${notificationFields} usageAlert: UsageAlert! }
  type WelcomeMessageNotification implements Notification { ${notificationFields} }
  type WorkflowDefinitionNotification implements Notification {
    ${notificationFields} workflowDefinition: WorkflowDefinition!
  }
  type PullRequest { title: String! url: String! }
  type Customer { id: ID! name: String! url: String! }
  type CustomerNeed { url: String customer: Customer }
  type OauthClientApproval { requestReason: String }
  type ProductAnnouncement { title: String! }
  type UsageAlert { type: String! }
  type WorkflowDefinition { name: String! }

  type User {
    id: ID! name: String! displayName: String! email: String! url: String!
    app: Boolean! guest: Boolean! supportsAgentSessions: Boolean! isMe: Boolean! active: Boolean!
  }
  type ActorBot { id: ID name: String type: String! }
  type ExternalUser { id: ID! name: String! displayName: String! email: String }
  type Team { id: ID! key: String! name: String! states(filter: WorkflowStateFilter, ${pageArguments}): WorkflowStateConnection! }
  type WorkflowState { id: ID! name: String! type: String! position: Float! team: Team! }
  type IssueLabel { id: ID! name: String! }
  type IssueRelation { type: String! issue: Issue! }
  type Attachment { title: String! url: String! }
  type Reaction { id: ID! emoji: String! user: User }
  type Issue {
    id: ID!
    identifier: String!
    previousIdentifiers: [String!]!
    title: String!
    url: String!
    description: String
    priority: Float!
    priorityLabel: String!
    state: WorkflowState!
    assignee: User
    delegate: User
    project: Project
    team: Team!
    branchName: String!
    completedAt: DateTime
    canceledAt: DateTime
    archivedAt: DateTime
    trashed: Boolean
    createdAt: DateTime!
    updatedAt: DateTime!
    creator: User
    history(${pageArguments}): IssueHistoryConnection!
    parent: Issue
    labelIds: [String!]!
    labels(first: Int): IssueLabelConnection!
    children(${pageArguments}): IssueConnection!
    inverseRelations(${pageArguments}): IssueRelationConnection!
    attachments(first: Int): AttachmentConnection!
    reactions: [Reaction!]!
    ${comments}
  }
  type IssueHistory {
    id: ID! createdAt: DateTime! updatedAt: DateTime!
    actor: User actorId: String botActor: ActorBot
    ${fromToWithId("State", "WorkflowState")}
    ${fromToWithId("Assignee", "User")}
    ${fromToWithId("Team", "Team")}
    ${fromToWithId("Project", "Project")}
    ${fromToWithId("Parent", "Issue")}
    ${fromTo("Delegate", "User")}
    ${fromTo("Title", "String")}
    ${fromTo("Priority", "Float")}
    addedLabels: [IssueLabel!] addedLabelIds: [String!] removedLabels: [IssueLabel!] removedLabelIds: [String!]
    updatedDescription: Boolean archived: Boolean trashed: Boolean
  }
  type Project { id: ID! name: String! url: String! description: String! }
  type ProjectUpdate { id: ID! url: String! body: String! project: Project! ${comments} }
  type Initiative { id: ID! name: String! url: String! description: String }
  type InitiativeUpdate { id: ID! url: String! body: String! ${comments} }
  type Document { id: ID! title: String! url: String! documentContentId: String }
  type Post { id: ID! }
  type Comment {
    id: ID!
    body: String!
    url: String!
    createdAt: DateTime!
    updatedAt: DateTime!
    editedAt: DateTime
    archivedAt: DateTime
    issueId: String
    children(filter: CommentFilter, ${pageArguments}): CommentConnection!
    user: User
    botActor: ActorBot
    externalUser: ExternalUser
    issue: Issue
    projectUpdate: ProjectUpdate
    reactions: [Reaction!]!
    post: Post
    parent: Comment
    parentId: String
    documentContentId: String
  }
`);

// Not in `issueNode`, since the issue of a notification has these too.
const { labels, labelIds, history } = assertObjectType(schema.getType("Issue")).getFields();
if (labels)
  labels.resolve = (issue: Issue, args, asker) => shortList(() => issue.labels.map(labelNamed))(args, asker);
if (history)
  history.resolve = (issue: Issue, args, asker) =>
    shortList(() => issue.history.toSorted((a, b) => a.createdAt - b.createdAt).reverse())(args, asker);
if (labelIds) labelIds.resolve = (issue: Issue) => issue.labels.map((name) => labelNamed(name).id);

const { url, isMe, active } = assertObjectType(schema.getType("User")).getFields();
if (url) url.resolve = ({ displayName }: User) => profileUrl(displayName);
if (isMe) isMe.resolve = ({ id }: User, _, visit?: { user: User }) => id === visit?.user.id;
if (active) active.resolve = () => true;

// Only a backward page sets it.
const { hasPreviousPage } = assertObjectType(schema.getType("PageInfo")).getFields();
if (hasPreviousPage)
  hasPreviousPage.resolve = (info: { hasPreviousPage?: boolean }) => info.hasPreviousPage ?? false;

// Entities keep their times in epoch milliseconds; the wire has ISO strings.
assertScalarType(schema.getType("DateTime")).serialize = (ms) => new Date(Number(ms)).toISOString();
