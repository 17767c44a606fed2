import type { ContextComment, IssueLink } from "@linear-inbox/core";
import { oneLine } from "../mapping/index.js";
import type { Brief } from "./brief.js";

/** Every line is marked, so that a text cannot pass for another person's comment. */
function quote(text: string): string {
  return `> ${text.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, "\n> ")}`;
}

function linkLine({ identifier, title, state }: IssueLink): string {
  return `${oneLine(`${identifier} ${title}`)}${state ? ` (${oneLine(state.name)})` : ""}`;
}

function list(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[`${title}:`, ...lines.map((line) => `- ${line}`)].join("\n")] : [];
}

function facts({ issue, labels, parent }: Brief): string {
  const name = (text: string | undefined): string | undefined => text && oneLine(text);
  return Object.entries({
    Issue: name(`${issue.identifier} ${issue.title}`),
    Link: issue.url?.replace(/\s/g, ""),
    State: name(issue.state?.name),
    Priority: name(issue.priorityLabel),
    Labels: labels.map(oneLine).join(", "),
    Team: name(issue.team?.name),
    Project: name(issue.project?.name),
    Assignee: name(issue.assignee?.name) ?? "Unassigned",
    Delegate: name(issue.delegate?.name),
    Branch: name(issue.branchName),
    Parent: parent && linkLine(parent),
  })
    .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
    .join("\n");
}

function commentText({ id, author, createdAt, body }: ContextComment, rootId: string): string {
  return `${id === rootId ? "Comment" : "Reply"} by ${oneLine(author.name)} at ${oneLine(createdAt)}:\n${quote(body)}`;
}

export function render(brief: Brief): string {
  const { issue, filteredComments } = brief;
  const filtered =
    filteredComments > 0 ? [`Comments left out because of their authors: ${filteredComments}.`] : [];
  return [
    facts(brief),
    ...(issue.description ? [`Description:\n${quote(issue.description)}`] : []),
    ...list("Blocked by", brief.blockers.map(linkLine)),
    ...list("Sub-issues", brief.subIssues.map(linkLine)),
    ...list(
      "Attachments",
      brief.attachments.map(({ title, url }) => `${oneLine(title)}: ${url.replace(/\s/g, "")}`),
    ),
    ...brief.threads.map(({ rootId, comments }) => comments.map((it) => commentText(it, rootId)).join("\n")),
    ...list("Not shown", [...filtered, ...brief.cut]),
  ].join("\n\n");
}
