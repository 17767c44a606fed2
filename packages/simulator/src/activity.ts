import { type Actor, createActorResolver } from "./actors.js";
import type { Actors, Comment, Notification, Subject } from "./entities.js";
import type { CommentNotification, CommentOptions, EventOptions } from "./event-types.js";
import { Subjects } from "./subjects.js";
import type { Workspace } from "./workspace.js";

/** The steps that a test's events and a client's writes are both made of. */
export interface Activity {
  readonly subjects: Subjects;
  resolveActor(actor: Actor | undefined): Actors;
  namedSubject(options: CommentOptions): Subject | undefined;
  addComment(options: CommentOptions & { id?: string }, subject?: Subject): Comment;
  editComment(comment: Comment, body: string): void;
  addNotification(type: string, subject: Subject, options: EventOptions): Notification;
  /** The type is the kind of the comment's subject, then `suffix`. */
  aboutComment(suffix: string, comment: Comment, options: EventOptions): CommentNotification;
}

export function createActivity(workspace: Workspace): Activity {
  const { now, newId, viewer, comments, notifications } = workspace;
  const subjects = new Subjects(workspace);
  const resolveActor = createActorResolver(workspace);

  function namedSubject({ on, issue }: CommentOptions): Subject | undefined {
    return on ? subjects.ofPlace(on) : issue && subjects.ofIssue(issue);
  }

  function addComment(options: CommentOptions & { id?: string }, given = namedSubject(options)): Comment {
    // Threads are one level deep, so a reply to a reply hangs from the root.
    const parent = options.parent?.parent ?? options.parent ?? null;
    const subject = given ?? parent?.subject ?? subjects.ofIssue();
    const id = options.id ?? newId();
    const createdAt = options.createdAt ?? now();
    const { actor, botActor, externalUserActor } = resolveActor(options.actor);
    const comment: Comment = {
      id,
      createdAt,
      updatedAt: createdAt,
      archivedAt: null,
      editedAt: null,
      body: options.body ?? "A comment",
      url: `${subject.url}#comment-${id.slice(0, 8)}`,
      user: actor,
      botActor,
      externalUser: externalUserActor,
      subject,
      parent,
      parentId: parent?.id ?? null,
      documentContentId: parent?.documentContentId ?? subjects.contentOf(subject, options.inline),
      synced: false,
    };
    comments.add(comment);
    return comment;
  }

  function editComment(comment: Comment, body: string): void {
    comment.body = body;
    comment.editedAt = now();
    comment.updatedAt = comment.editedAt;
  }

  function addNotification(type: string, subject: Subject, options: EventOptions): Notification {
    const createdAt = options.createdAt ?? now();
    const notification: Notification = {
      id: newId(),
      type,
      createdAt,
      updatedAt: createdAt,
      readAt: null,
      archivedAt: null,
      visibleAt: options.visibleAfterMs ? now() + options.visibleAfterMs : -Infinity,
      broken: false,
      user: options.to ?? viewer,
      subject,
      issue: subject.kind === "issue" ? subject.issue : null,
      comment: null,
      reactionEmoji: null,
      ...resolveActor(options.actor),
    };
    notifications.add(notification);
    workspace.arrivals.emit(notification.user.id, notification);
    return notification;
  }

  function aboutComment(suffix: string, comment: Comment, options: EventOptions): CommentNotification {
    const { subject } = comment;
    return Object.assign(addNotification(subject.kind + suffix, subject, options), { comment });
  }

  return { subjects, resolveActor, namedSubject, addComment, editComment, addNotification, aboutComment };
}
