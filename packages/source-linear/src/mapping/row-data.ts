import type { Actor } from "@linear-inbox/core";
import type { LinearComment, LinearData, LinearIssue } from "./data.js";
import type { Lookups } from "./look-up.js";
import { rareSubjectOf } from "./rare-subjects.js";
import type { CommentRow, Row } from "./row.js";

type Maybe<T> = T | null | undefined;

function person(user: Maybe<{ id: string; name?: Maybe<string> }>): { id: string; name: string } | undefined {
  return user ? { id: user.id, name: user.name ?? "" } : undefined;
}

function issueOf(issue: NonNullable<Row["issue"]>, { labels }: Lookups): LinearIssue {
  return {
    id: issue.id,
    identifier: issue.identifier ?? issue.id,
    title: issue.title ?? "",
    url: issue.url ?? undefined,
    description: issue.description ?? undefined,
    priority: issue.priority ?? undefined,
    priorityLabel: issue.priorityLabel ?? undefined,
    state: issue.state ? { name: issue.state.name ?? "", type: issue.state.type ?? "" } : undefined,
    assignee: person(issue.assignee),
    delegate: issue.delegate ? { id: issue.delegate.id } : undefined,
    ...(issue.labelIds && { labels: issue.labelIds.flatMap((id) => labels.get(id) ?? []) }),
  };
}

/** An entity whose id the row gives apart from the rest, which may be gone. */
function identified<Key extends string>(
  id: Maybe<string>,
  entity: Maybe<Partial<Record<NoInfer<Key>, Maybe<string>>>>,
  keys: readonly Key[],
): ({ id: string } & Partial<Record<Key, string>>) | undefined {
  if (!id) return undefined;
  const fields: Partial<Record<Key, string>> = {};
  for (const key of keys) fields[key] = entity?.[key] ?? undefined;
  return { id, ...fields };
}

function commentOf(id: Maybe<string>, comment: Maybe<CommentRow>): LinearComment | undefined {
  return identified(id ?? comment?.id, comment, ["body", "url"]);
}

export function dataOf(row: Row, lookups: Lookups, viewer: string, textsOmitted: boolean): LinearData {
  const { team, issue } = row;
  const parentRow = row.parentComment ?? lookups.comments.get(row.parentCommentId ?? "");
  const parent = commentOf(row.parentCommentId, parentRow);
  const comment = commentOf(row.commentId, row.comment ?? lookups.comments.get(row.commentId ?? ""));
  const projectRow = row.project ?? issue?.project;
  const project = identified(projectRow?.id, projectRow, ["url", "description"]);
  const document = lookups.documents.get(row.documentId ?? "");
  const rare = lookups.rare.get(row.id);
  return {
    notificationIds: [row.id],
    type: row.type,
    issue: issue ? issueOf(issue, lookups) : undefined,
    team: team ? { id: team.id, key: team.key ?? "", name: team.name ?? "" } : undefined,
    project: project && { ...project, name: projectRow?.name ?? "" },
    projectUpdate: identified(row.projectUpdateId, row.projectUpdate, ["url", "body"]),
    projectMilestone: row.projectMilestoneId ? { id: row.projectMilestoneId } : undefined,
    initiative: identified(row.initiativeId, row.initiative, ["name", "url", "description"]),
    initiativeUpdate: identified(row.initiativeUpdateId, row.initiativeUpdate, ["url", "body"]),
    document: identified(row.documentId, document, ["title", "url", "documentContentId"]),
    post: row.postId ? { id: row.postId } : undefined,
    ...(rare && { subject: rareSubjectOf(rare) }),
    comment: comment && { ...comment, parentId: parent?.id },
    parentComment:
      parent?.body !== undefined && lookups.filteredParents.has(parent.id)
        ? { id: parent.id, url: parent.url, filtered: true }
        : parent && {
            ...parent,
            author: person(parentRow?.user),
            ...(parentRow?.user?.guest &&
              parentRow.user.id !== viewer && { guest: actorOf({ actor: parentRow.user }) }),
          },
    emoji: row.reactionEmoji ?? undefined,
    textsOmitted: textsOmitted || undefined,
  };
}

export function actorOf({
  actor,
  externalUserActor,
  botActor,
}: Pick<Row, "actor" | "externalUserActor" | "botActor">): Actor {
  // A synced thread can name both the outsider and the integration that carried the comment.
  const account = actor ?? externalUserActor;
  if (account) {
    const member = account.app ? "app" : "user";
    return {
      id: account.id,
      name: account.name || account.displayName || "Someone",
      handle: account.displayName ?? undefined,
      email: account.email ?? undefined,
      kind: actor ? member : "external",
    };
  }
  if (!botActor) return { id: "system", name: "Linear", kind: "system" };
  // A bot's name is its own choice, so it never stands in for the id, which allow lists trust.
  const type = botActor.type ?? "unknown";
  return { id: botActor.id ?? `bot:${type}`, name: botActor.name || type, kind: "bot" };
}
