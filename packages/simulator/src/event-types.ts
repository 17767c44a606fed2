import type { Actor } from "./actors.js";
import type { Comment, Issue, Notification, Team, User } from "./entities.js";
import type { Place } from "./subjects.js";

export interface EventOptions {
  /** Default: one issue that all such events share. */
  issue?: Issue;
  /** Default: a human colleague. */
  actor?: Actor;
  /** The recipient. Default: the viewer. */
  to?: User;
  /** Epoch milliseconds. Default: Linear's now. */
  createdAt?: number;
  /** Hides the row until Linear's clock has moved this far from now. */
  visibleAfterMs?: number;
}

export interface CommentOptions extends EventOptions {
  body?: string;
  /** Makes it a reply in this comment's thread. */
  parent?: Comment | null;
  on?: Place;
  /** Puts it on the issue's description. */
  inline?: boolean;
}

interface MentionOptions extends CommentOptions {
  mentionVisibleAfterMs?: number;
  commentVisibleAfterMs?: number;
}

interface ReactionOptions extends EventOptions {
  /** Default: a new comment by the recipient. */
  comment?: Comment | null;
  emoji?: string;
}

interface NotifyOptions extends EventOptions {
  type: string;
  /** Default: a new comment if the type is about one. */
  comment?: Comment | null;
  on?: Place;
}

export interface CloseOptions extends EventOptions {
  /** The type of its new state. Default `completed`. */
  as?: "completed" | "canceled" | "duplicate";
}

export type IssueNotification = Notification & { readonly issue: Issue };
export type CommentNotification = Notification & { readonly comment: Comment };

export type ChangeOptions = Pick<EventOptions, "actor" | "createdAt">;
type IssueEdit = Partial<Pick<Issue, "title" | "description" | "priority" | "labels" | "project" | "state">>;

/** With `notify: false`, the issue changes and nobody is told. */
export interface MayNotify<Options = EventOptions> {
  (options?: Partial<Options> & { notify?: true }): IssueNotification;
  (options: Partial<Options> & { notify?: boolean }): IssueNotification | undefined;
}

/** Changes of an issue. All but those of its blockers are added to its history. */
export interface IssueEvents {
  /** Assigns the issue to the recipient. */
  assign: MayNotify;
  /** Makes the recipient the issue's delegate, which notifies as an assignment does. The assignee stays. */
  delegate: MayNotify;
  /** Takes the issue from the recipient, as its assignee and as its delegate. */
  unassign: MayNotify;
  closeIssue: MayNotify<CloseOptions>;
  /** Puts the issue in the state `Todo`. */
  reopenIssue: MayNotify;
  /** This and the following notify nobody. */
  editIssue(issue: Issue, fields: IssueEdit, options?: ChangeOptions): void;
  /** Moves an issue to another team. It keeps its id, and gets that team's next identifier. */
  moveIssue(issue: Issue, team: Team, options?: ChangeOptions): void;
  /** Hides the issue from `issues` without `includeArchived`. `issue(id)` still returns it. */
  archiveIssue(issue: Issue, options?: ChangeOptions): void;
  /** Archives the issue and sets `trashed`. */
  deleteIssue(issue: Issue, options?: ChangeOptions): void;
  /** Undoes `archiveIssue` and `deleteIssue`. */
  restoreIssue(issue: Issue, options?: ChangeOptions): void;
  addBlocker(issue: Issue, blocker: Issue): void;
  removeBlocker(issue: Issue, blocker: Issue): void;
}

/** Things that happen in Linear. Unlike there, a user's own action notifies them if you ask for it. */
export interface Events extends IssueEvents {
  /** A comment, and its notification. With `parent` it is a reply. */
  comment(options?: CommentOptions): CommentNotification;
  /** One comment that mentions the recipient, and the two notifications that it causes. */
  mention(options?: MentionOptions): {
    mention: CommentNotification;
    comment: CommentNotification;
  };
  /** A reaction to a comment, and its notification. */
  react(options?: ReactionOptions): CommentNotification;
  /** Gives a comment a new text and sets `editedAt`. Nobody is notified. */
  editComment(comment: Comment, body: string): void;
  /** Gives a comment a new text that mentions the recipient, who is notified of the mention alone. */
  mentionByEdit(comment: Comment, body: string, options?: EventOptions): CommentNotification;
  /** A notification of any type, known or not. */
  notify(options: NotifyOptions): Notification;
  /** From now on, every comment or move that someone else makes through the API notifies this user. */
  subscribe(user: User): void;
  /** Sets `readAt` and moves `updatedAt`. */
  markRead(notification: Notification): void;
  /** Hides the row from queries without `includeArchived`. */
  archive(notification: Notification): void;
  remove(notification: Notification): void;
  /** Its notifications then answer `comment: null` and keep `commentId`. */
  deleteComment(comment: Comment): void;
  /** Makes the row's non-null joins fail with `Entity not found`. Its scalars still resolve. */
  breakRow(notification: Notification): void;
  /** Undoes `breakRow`. */
  mendRow(notification: Notification): void;
}
