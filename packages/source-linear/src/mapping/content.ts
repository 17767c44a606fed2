import type { LinearComment, LinearData } from "./data.js";
import { type Subject, subjectOf } from "./subject.js";
import { cutText, oneLine } from "./text.js";

function facts(data: LinearData, subject: Subject): string {
  const { issue } = data;
  const lines: [label: string, value: string | undefined][] = [
    issue ? ["Issue", `${issue.identifier} ${issue.title}`] : [subject.tag, subject.title],
    ["State", issue?.state?.name],
    ["Priority", issue?.priorityLabel],
    ["Assignee", issue && (issue.assignee?.name ?? "Unassigned")],
    ["Project", issue && data.project?.name],
    ["Reaction", data.emoji],
  ];
  const links: typeof lines = [
    ["Link", subject.url],
    ["Comment link", data.comment?.url],
  ];
  return [
    ...lines.flatMap(([label, value]) => (value ? `${label}: ${oneLine(value)}` : [])),
    // A link that is cut short is useless, so links only lose their white space.
    ...links.flatMap(([label, url]) => (url ? `${label}: ${cutText(url.replace(/\s/g, ""))}` : [])),
  ].join("\n");
}

function texts(data: LinearData, subject: Subject): string[] {
  if (data.textsOmitted) return ["[The text was too large to fetch. Read it in Linear.]"];
  const { comment, parentComment } = data;
  if (!comment)
    return subject.text ? [`${subject.textLabel ?? "Description"}:\n${cutText(subject.text)}`] : [];
  const body = ({ body, filtered }: LinearComment & { filtered?: true }): string =>
    filtered ? "[left out because of its author]" : cutText(body ?? "[deleted or no longer visible]");
  const author = parentComment?.author?.name ? ` by ${oneLine(parentComment.author.name)}` : "";
  return [
    ...(parentComment ? [`Parent comment${author}:\n${body(parentComment)}`] : []),
    `Comment:\n${body(comment)}`,
  ];
}

/** A record's text for a prompt: the facts, then the thread or else the description. */
export function contentOf(data: LinearData): string {
  const subject = subjectOf(data);
  const parts = [facts(data, subject), ...texts(data, subject)].filter((part) => part !== "");
  return parts.join("\n\n") || `Linear notification: ${oneLine(data.type)}`;
}
