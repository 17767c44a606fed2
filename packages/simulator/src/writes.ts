import * as z from "zod";
import type { Activity } from "./activity.js";
import type { Comment, Notification, User } from "./entities.js";
import { badArgument, commentConflict, entityNotFound } from "./errors.js";
import { addressOf } from "./subjects.js";
import type { Workspace } from "./workspace.js";

/** The values of `CommentCreateInput`. */
export type CommentInput = Record<string, string | null | undefined>;

/** What a client can change. */
export class Writes {
  readonly #workspace: Workspace;
  readonly #activity: Activity;

  constructor(workspace: Workspace, activity: Activity) {
    this.#workspace = workspace;
    this.#activity = activity;
  }

  createComment(author: User, { id, body, parentId, ...places }: CommentInput): Comment {
    const { comments, subscribers } = this.#workspace;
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

    const comment = this.#activity.addComment({ id: id ?? undefined, body, parent, actor: author }, subject);
    for (const to of subscribers) {
      if (to.id !== author.id) this.#activity.aboutComment("NewComment", comment, { actor: author, to });
    }
    return comment;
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
