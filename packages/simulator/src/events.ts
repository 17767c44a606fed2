import { createActorResolver } from "./actors.js";
import type { Comment, Notification, Subject } from "./entities.js";
import type { CommentNotification, CommentOptions, EventOptions, Events } from "./event-types.js";
import { Subjects } from "./subjects.js";
import type { Workspace } from "./workspace.js";

export function createEvents(workspace: Workspace): Events {
  const { now, newId, viewer, comments, notifications } = workspace;
  const subjects = new Subjects(workspace);
  const resolveActor = createActorResolver(workspace);

  function namedSubject({ on, issue }: CommentOptions): Subject | undefined {
    return on ? subjects.ofPlace(on) : issue && subjects.ofIssue(issue);
  }

  function addComment(options: CommentOptions, given = namedSubject(options)): Comment {
    // Threads are one level deep, so a reply to a reply hangs from the root.
    const parent = options.parent?.parent ?? options.parent ?? null;
    const subject = given ?? parent?.subject ?? subjects.ofIssue();
    const id = newId();
    const createdAt = options.createdAt ?? now();
    const comment: Comment = {
      id,
      createdAt,
      updatedAt: createdAt,
      archivedAt: null,
      body: options.body ?? "A comment",
      url: `${subject.url}#comment-${id.slice(0, 8)}`,
      user: resolveActor(options.actor).actor,
      subject,
      parent,
      parentId: parent?.id ?? null,
      documentContentId: subject.kind === "document" ? subject.document.documentContentId : null,
    };
    comments.add(comment);
    return comment;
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
    return notification;
  }

  function aboutComment(suffix: string, comment: Comment, options: EventOptions): CommentNotification {
    const { subject } = comment;
    return Object.assign(addNotification(subject.kind + suffix, subject, options), { comment });
  }

  return {
    assign(options = {}) {
      const subject = subjects.ofIssue(options.issue);
      const { issue } = subject;
      issue.assignee = options.to ?? viewer;
      return Object.assign(addNotification("issueAssignedToYou", subject, options), { issue });
    },
    comment: (options = {}) => aboutComment("NewComment", addComment(options), options),
    mention(options = {}) {
      const body = options.body ?? `@${(options.to ?? viewer).displayName} please take a look`;
      const comment = addComment({ ...options, body });
      const half = (suffix: string, visibleAfterMs = options.visibleAfterMs): CommentNotification =>
        aboutComment(suffix, comment, {
          ...options,
          createdAt: comment.createdAt,
          visibleAfterMs,
        });
      return {
        mention: half("CommentMention", options.mentionVisibleAfterMs),
        comment: half("NewComment", options.commentVisibleAfterMs),
      };
    },
    react(options = {}) {
      const comment = options.comment ?? addComment({ ...options, actor: options.to ?? viewer });
      const notification = aboutComment("CommentReaction", comment, options);
      notification.reactionEmoji = options.emoji ?? "+1";
      return notification;
    },
    notify(options) {
      const { type } = options;
      const subject = namedSubject(options) ?? options.comment?.subject ?? subjects.ofType(type);
      const needsComment = options.comment === undefined && type.includes("Comment");
      const comment = needsComment ? addComment(options, subject) : (options.comment ?? null);
      return Object.assign(addNotification(type, subject, options), {
        comment,
      });
    },
    markRead(notification) {
      notification.updatedAt = now();
      notification.readAt = notification.updatedAt;
    },
    archive(notification) {
      notification.updatedAt = now();
      notification.archivedAt = notification.updatedAt;
    },
    remove: (notification) => notifications.remove(notification.id),
    deleteComment: (comment) => comments.remove(comment.id),
    breakRow(notification) {
      notification.broken = true;
    },
    mendRow(notification) {
      notification.broken = false;
    },
  };
}
