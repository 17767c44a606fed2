import * as z from "zod";
import type { Activity } from "./activity.js";
import { Audience } from "./audience.js";
import type { Comment, Notification, Reaction, User } from "./entities.js";
import { badArgument, commentConflict, entityNotFound, reactionConflict } from "./errors.js";
import { IssueWrites } from "./issue-writes.js";
import type { SimulatorOptions } from "./options.js";
import { addressOf } from "./subjects.js";
import { findIssue, type Workspace } from "./workspace.js";

/** The values of `CommentCreateInput`. */
export type CommentInput = Record<string, string | null | undefined>;

export interface ReactionInput {
  id?: string | null;
  emoji: string;
  commentId?: string | null;
  issueId?: string | null;
}

/** What a client can change. */
export class Writes {
  readonly issues: IssueWrites;
  readonly #audience: Audience;
  readonly #workspace: Workspace;
  readonly #activity: Activity;
  readonly #options: SimulatorOptions;

  constructor(workspace: Workspace, activity: Activity, options: SimulatorOptions) {
    this.#options = options;
    this.#workspace = workspace;
    this.#activity = activity;
    this.#audience = new Audience(workspace, activity);
    this.issues = new IssueWrites(workspace, this.#audience);
  }

  createComment(author: User, { id, body, parentId, ...places }: CommentInput): Comment {
    const { comments } = this.#workspace;
    if (id != null && !z.uuidv4().safeParse(id).success) throw badArgument("id must be a UUID v4.");
    if (id != null && comments.has(id)) throw commentConflict();
    if (!body?.trim()) throw badArgument("body must not be empty.");

    const [place, another] = Object.entries(places).flatMap(([field, value]) =>
      value ? { field, value } : [],
    );
    if (!place || another) throw badArgument("A comment belongs to exactly one entity.");
    const subject = this.#activity.subjects.at(place.field, place.value);
    if (!subject)
      throw entityNotFound(place.field.replace(/^./, (first) => first.toUpperCase()).slice(0, -2));

    const parent = parentId ? comments.get(parentId) : null;
    if (parent === undefined) throw entityNotFound("Comment");
    if (parent?.parent) throw badArgument("parentId must be the root of its thread.");
    if (parent && addressOf(parent.subject)?.join() !== addressOf(subject)?.join()) {
      throw badArgument("parentId is a comment on another entity.");
    }
    const inline = place.field === "documentContentId";
    if (parent && inline !== (parent.documentContentId !== null)) {
      throw badArgument("A reply must name the same resource as its thread.");
    }
    if (parent?.synced) throw badArgument("A synced thread takes no reply.");
    const hasOneThread = "update" in subject || subject.kind === "teamUpdate";
    const isThere = (other: Comment): boolean => addressOf(other.subject)?.[1] === place.value;
    if (!parent && hasOneThread && comments.rows.some(isThere)) {
      throw badArgument("An update has one thread, so parentId must be its root.");
    }

    const comment = this.#activity.addComment(
      { id: id ?? undefined, body, parent, inline, actor: author },
      subject,
    );
    const audience = this.#audience;
    audience.notifyOfMentions(comment, author, audience.newlyMentioned(body));
    audience.notifyOfComment("NewComment", comment, author, audience.readersOf(comment));
    return comment;
  }

  updateComment(author: User, id: string, { body }: { body?: string | null }): Comment {
    const comment = this.#ownComment(author, id);
    if (body == null) return comment;
    if (!body.trim()) throw badArgument("body must not be empty.");
    const mentioned = this.#audience.newlyMentioned(body, comment.body);
    this.#activity.editComment(comment, body);
    this.#audience.notifyOfMentions(comment, author, mentioned);
    return comment;
  }

  deleteComment(author: User, id: string): void {
    this.#workspace.comments.remove(this.#ownComment(author, id).id);
  }

  #ownComment(author: User, id: string): Comment {
    const comment = this.#workspace.comments.get(id);
    if (!comment) throw entityNotFound("Comment");
    if (comment.user !== author) throw badArgument("Only its author can change a comment.");
    return comment;
  }

  createReaction(user: User, { id, emoji, commentId, issueId }: ReactionInput): Reaction {
    const { reactions, comments, newId } = this.#workspace;
    if (id != null && !z.uuidv4().safeParse(id).success) throw badArgument("id must be a UUID v4.");
    const earlier = reactions.find((reaction) => reaction.id === id);
    if (earlier) {
      const { repeatedReaction } = this.#options;
      if (repeatedReaction === "success") return earlier;
      throw repeatedReaction === "invalid" ? badArgument("id is not valid.") : reactionConflict();
    }
    if (!emoji.trim()) throw badArgument("emoji must not be empty.");
    if (!commentId === !issueId) throw badArgument("A reaction belongs to exactly one entity.");
    const comment = commentId ? comments.get(commentId) : null;
    const issue = issueId ? findIssue(this.#workspace, issueId) : null;
    if (comment === undefined) throw entityNotFound("Comment");
    if (issue === undefined) throw entityNotFound("Issue");
    const same = reactions.find(
      (one) => one.user === user && one.emoji === emoji && one.comment === comment && one.issue === issue,
    );
    if (same) return same;
    const reaction = { id: id ?? newId(), emoji, user, comment, issue };
    reactions.push(reaction);
    if (comment) {
      const authors = this.#audience.readersOf(comment).filter((one) => one === comment.user);
      this.#audience.notifyOfComment("CommentReaction", comment, user, authors, emoji);
    }
    return reaction;
  }

  archiveNotification(user: User, id: string): Notification {
    const notification = this.updateNotification(user, id, {});
    notification.archivedAt ??= notification.updatedAt;
    return notification;
  }

  updateNotification(user: User, id: string, { readAt }: { readAt?: unknown }): Notification {
    const notification = this.#workspace.notifications.get(id);
    if (notification?.user.id !== user.id) throw entityNotFound("Notification");
    if (readAt !== undefined) {
      const time = readAt === null ? null : Date.parse(String(readAt));
      if (Number.isNaN(time)) throw badArgument("readAt must be an ISO 8601 time.");
      notification.readAt = time;
    }
    notification.updatedAt = this.#workspace.now();
    return notification;
  }
}
