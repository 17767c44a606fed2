import { createHmac } from "node:crypto";
import type { Activity } from "./activity.js";
import type { Actors, Comment } from "./entities.js";
import type { EventOptions } from "./event-types.js";
import {
  actorPayload,
  commentPayload,
  delegatedIssuePayload,
  type Payload,
  reactionPayload,
} from "./webhook-payloads.js";
import type { Workspace } from "./workspace.js";

/** A signed request: `fetch(url, delivery)` sends it. */
export interface Delivery {
  method: "POST";
  body: string;
  headers: Record<string, string>;
}

/** Builds deliveries, stamped with Linear's clock. It sends nothing, and notifies no one. */
export interface WebhookSender {
  /** The comment was created. */
  comment(comment: Comment): Delivery;
  reaction(options: { comment: Comment; emoji?: string } & Pick<EventOptions, "actor">): Delivery;
  /** Makes `to` the delegate of the issue, and tells of that. */
  delegation(options?: Pick<EventOptions, "issue" | "actor" | "to">): Delivery;
  /** Signs any body as it is, such as a changed copy of another delivery's. */
  sign(body: string | object): Delivery;
}

export function createWebhookSender(workspace: Workspace, activity: Activity, secret: string): WebhookSender {
  const { now, newId, viewer } = workspace;
  const { resolveActor, subjects } = activity;
  const [organizationId, webhookId] = [newId(), newId()];

  function sign(content: string | object): Delivery {
    const body = typeof content === "string" ? content : JSON.stringify(content);
    const headers = {
      "content-type": "application/json; charset=utf-8",
      "linear-delivery": newId(),
      "linear-signature": createHmac("sha256", secret).update(body).digest("hex"),
    };
    return { method: "POST", body, headers };
  }

  function envelope(type: string, by: Actors, data: Payload, updatedFrom?: Payload): Delivery {
    const webhookTimestamp = now();
    return sign({
      type,
      action: updatedFrom ? "update" : "create",
      actor: actorPayload(by),
      createdAt: new Date(webhookTimestamp).toISOString(),
      data,
      updatedFrom,
      organizationId,
      webhookId,
      webhookTimestamp,
    });
  }

  return {
    comment(comment) {
      const { user: actor, botActor, externalUser: externalUserActor } = comment;
      return envelope("Comment", { actor, botActor, externalUserActor }, commentPayload(comment));
    },
    reaction({ comment, emoji = "+1", actor }) {
      const by = resolveActor(actor);
      return envelope("Reaction", by, reactionPayload(newId(), comment, emoji, by, now()));
    },
    delegation({ issue, actor, to = viewer } = {}) {
      const delegated = Object.assign(subjects.ofIssue(issue).issue, { delegate: to });
      const data = delegatedIssuePayload(delegated, to, now());
      return envelope("Issue", resolveActor(actor), data, { delegateId: null });
    },
    sign,
  };
}
