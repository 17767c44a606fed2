import type { ContextComment, FilterRules, IssueContext, IssueLink } from "@linear-inbox/core";
import { allowsTeam, authorFilter, isNamed } from "../filters.js";
import { actorOf } from "../mapping/index.js";
import { openBlockers } from "../standing/blockers.js";
import type { CommentRow, ContextAnswer, LinkRow } from "./query.js";

/** A context without its text. Each thread keeps its root's id, since a filter can take the root away. */
export interface Brief extends Omit<IssueContext, "text" | "threads"> {
  threads: { rootId: string; comments: ContextComment[] }[];
}

const byAge = (a: CommentRow, b: CommentRow): number => Date.parse(a.createdAt) - Date.parse(b.createdAt);

function linkOf({ id, identifier, title, url, state }: LinkRow): IssueLink {
  return { id, identifier, title, url, state };
}

function threadsOf(
  { viewer, issue }: ContextAnswer,
  rules: FilterRules,
  withoutGuests: boolean,
): Pick<Brief, "threads" | "filteredComments"> {
  const byRoot = new Map<string, { root: CommentRow; replies: CommentRow[] }>();
  const rows = issue.comments.nodes.toReversed().sort(byAge);
  // Of two roots with one time, one that is not listed is the older.
  const place = ({ id }: CommentRow): number => rows.findIndex((row) => row.id === id);
  for (const row of rows) {
    const root = row.parent ?? row;
    const thread = byRoot.get(root.id) ?? { root, replies: [] };
    byRoot.set(root.id, thread);
    if (row.parent) thread.replies.push(row);
  }
  const threads: Brief["threads"] = [];
  const mayRead = authorFilter(rules, viewer.id);
  let filteredComments = 0;
  for (const { root, replies } of [...byRoot.values()].sort(
    (a, b) => byAge(a.root, b.root) || place(a.root) - place(b.root),
  )) {
    const comments = [root, ...replies].flatMap(({ id, createdAt, body, url, ...actors }) => {
      const actor = actorOf(actors);
      if (mayRead && !mayRead(actor)) return [];
      if (withoutGuests && actors.actor?.guest && actor.id !== viewer.id && !isNamed(rules, actor)) return [];
      return { id, author: { id: actor.id, name: actor.name }, createdAt, body, url };
    });
    filteredComments += 1 + replies.length - comments.length;
    if (comments.length > 0) threads.push({ rootId: root.id, comments });
  }
  return { threads, filteredComments };
}

/** What of Linear's answer the source's filters allow. */
export function briefOf(answer: ContextAnswer, rules: FilterRules, withoutGuests = false): Brief {
  const { issue, viewer } = answer;
  const { labels, children, inverseRelations, attachments, comments } = issue;
  const parents = issue.parent ? [issue.parent] : [];
  const blockers = openBlockers(inverseRelations.nodes);
  const hidden = [...parents, ...children.nodes, ...blockers].filter(({ team }) => !allowsTeam(rules, team));
  const shown = (rows: LinkRow[]): IssueLink[] => rows.filter((row) => !hidden.includes(row)).map(linkOf);
  const [parent] = shown(parents);
  const lists = { labels, "sub-issues": children, relations: inverseRelations, attachments, comments };
  const cut = Object.entries(lists).flatMap(([name, { nodes, pageInfo }]) =>
    pageInfo.hasNextPage ? `Only the newest ${nodes.length} of its ${name} were read.` : [],
  );
  if (hidden.length > 0) cut.push(`Related issues left out because of their teams: ${hidden.length}.`);
  return {
    issue: {
      ...linkOf(issue),
      ...(issue.description && { description: issue.description }),
      priority: issue.priority,
      priorityLabel: issue.priorityLabel,
      team: issue.team,
      ...(issue.project && { project: issue.project }),
      ...(issue.assignee && { assignee: issue.assignee }),
      ...(issue.delegate && { delegate: issue.delegate }),
      branchName: issue.branchName,
    },
    ...(viewer.name && { viewer: { id: viewer.id, name: viewer.name } }),
    labels: labels.nodes.map(({ name }) => name),
    ...(parent && { parent }),
    subIssues: shown(children.nodes),
    blockers: shown(blockers),
    attachments: attachments.nodes,
    ...threadsOf(answer, rules, withoutGuests),
    cut,
  };
}
