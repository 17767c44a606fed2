import type { Activity } from "./activity.js";
import type { CommentNotification, Events } from "./event-types.js";
import { createIssueEvents } from "./issue-events.js";
import type { Workspace } from "./workspace.js";

export function createEvents(workspace: Workspace, activity: Activity): Events {
  const { now, viewer, comments, notifications } = workspace;
  const { subjects, namedSubject, addComment, editComment, addNotification, aboutComment } = activity;

  return {
    ...createIssueEvents(workspace, activity),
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
    editComment,
    mentionByEdit(comment, body, options = {}) {
      editComment(comment, body);
      return aboutComment("CommentMention", comment, { actor: comment.user, ...options });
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
    subscribe: (user) => void workspace.subscribers.add(user),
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
