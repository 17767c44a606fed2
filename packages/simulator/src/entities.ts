// Entities are plain objects: change a field, and the next request shows it.

/** A workspace member, or with `app` an installed application. */
export interface User {
  readonly id: string;
  name: string;
  displayName: string;
  email: string;
  app: boolean;
  /** Limited to some teams. */
  guest: boolean;
  /** On an app: its webhook takes agent session events. */
  supportsAgentSessions: boolean;
}

/** An integration that acts without a user. */
interface Bot {
  readonly id: string;
  name: string;
  type: string;
}

/** Someone outside the workspace, such as a customer in a synced thread. */
export interface ExternalUser {
  readonly id: string;
  name: string;
  displayName: string;
  email: string | null;
}

export interface Team {
  readonly id: string;
  key: string;
  name: string;
}

export interface Project {
  readonly id: string;
  name: string;
  url: string;
  description: string;
}

export interface Issue extends Row {
  identifier: string;
  /** Those that it had in other teams, oldest first. */
  previousIdentifiers: string[];
  title: string;
  url: string;
  description: string | null;
  /** 0 for none, then 1 (urgent) to 4 (low). */
  priority: number;
  readonly priorityLabel: string;
  state: { name: string; type: string };
  /** Epoch milliseconds: when `closeIssue` or a client moved it to its state, if that is of this type. */
  completedAt?: number | null;
  canceledAt?: number | null;
  assignee: User | null;
  delegate: User | null;
  project: Project | null;
  team: Team;
  /** By name. */
  labels: string[];
  parent: Issue | null;
  blockedBy: Issue[];
  attachments: { title: string; url: string }[];
  creator: User | null;
  /** True once it is deleted, which also archives it. */
  trashed: true | null;
  /** In the order in which the changes were made. Setting a field by hand adds no entry. */
  readonly history: HistoryEntry[];
}

/** One change of an issue, with the fields of Linear's `IssueHistory`. */
interface HistoryEntry {
  readonly id: string;
  createdAt: number;
  updatedAt: number;
  actor: User | null;
  [field: string]: unknown;
}

/** One step of a team's workflow. */
export interface State {
  name: string;
  type: string;
  position: number;
}

/** A move that a client made. */
export interface StateChange {
  issue: Issue;
  /** The states' names. */
  from: string;
  to: string;
  user: User;
}

/** A reaction that a client made, to a comment or to an issue. */
export interface Reaction {
  readonly id: string;
  /** As it was sent. */
  emoji: string;
  user: User;
  comment: Comment | null;
  issue: Issue | null;
}

export interface Initiative {
  readonly id: string;
  name: string;
  url: string;
  description: string | null;
}

/** A status update on a project or an initiative. */
export interface Update {
  readonly id: string;
  url: string;
  body: string;
}

/** What every listed entity has. Times are epoch milliseconds on Linear's clock. */
export interface Row {
  readonly id: string;
  readonly createdAt: number;
  updatedAt: number;
  archivedAt: number | null;
}

export interface Document extends Row {
  title: string;
  url: string;
  readonly documentContentId: string;
}

/** The kinds that have a title at most. `customerNeed` is before `customer`, which is its prefix. */
export const RARE_KINDS = [
  "customerNeed",
  "customer",
  "oauthClientApproval",
  "productAnnouncement",
  "usageAlert",
  "welcomeMessage",
  "workflowDefinition",
] as const;
type RareKind = (typeof RARE_KINDS)[number];

/** What a comment or notification is about. `kind` is the prefix of its notification types. */
export type Subject = { readonly url: string } & (
  | { kind: "issue"; issue: Issue }
  | { kind: "project"; project: Project }
  | { kind: "projectUpdate"; project: Project; update: Update }
  | { kind: "projectMilestone"; project: Project; milestoneId: string }
  | { kind: "initiative"; initiative: Initiative }
  | { kind: "initiativeUpdate"; initiative: Initiative; update: Update }
  | { kind: "document"; document: Document }
  | { kind: "teamUpdate"; postId: string }
  | { kind: "pullRequest"; pullRequestId: string }
  | { kind: RareKind }
);

export interface Comment extends Row {
  body: string;
  editedAt: number | null;
  url: string;
  user: User | null;
  botActor: Bot | null;
  externalUser: ExternalUser | null;
  readonly subject: Subject;
  readonly parent: Comment | null;
  readonly parentId: string | null;
  /** Set on a document, and for an inline comment on a description. */
  readonly documentContentId: string | null;
  /** On a root: its thread is synced from another tool, and takes no reply. */
  synced: boolean;
}

/** At most one is set; none for the system. */
export interface Actors {
  actor: User | null;
  botActor: Bot | null;
  externalUserActor: ExternalUser | null;
}

export interface Notification extends Row, Actors {
  type: string;
  /** The recipient. */
  readonly user: User;
  readonly subject: Subject;
  readonly issue: Issue | null;
  readonly comment: Comment | null;
  reactionEmoji: string | null;
  readAt: number | null;
  /** No request sees the row before this time. */
  visibleAt: number;
  /** Whether its non-null joins fail. */
  broken: boolean;
}
