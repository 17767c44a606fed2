import type { LinearData } from "./data.js";

/** What an event is about. */
export interface Subject {
  /** The issue's identifier, or the kind of thing. */
  tag: string;
  title: string;
  url?: string | undefined;
  /** Its own text, and what to call that. */
  text?: string | undefined;
  textLabel?: string;
}

export function subjectOf(data: LinearData): Subject {
  const { issue, project, initiative, document } = data;
  if (issue) return { tag: issue.identifier, title: issue.title, url: issue.url, text: issue.description };
  const owner = project ?? initiative;
  if (owner) {
    const kind = project ? "Project" : "Initiative";
    const title = owner.name ?? "";
    const update = data.projectUpdate ?? data.initiativeUpdate;
    if (update) {
      const url = update.url ?? owner.url;
      return { tag: `${kind} update`, title, url, text: update.body, textLabel: "Update" };
    }
    if (data.projectMilestone) return { tag: "Project milestone", title, url: owner.url };
    return { tag: kind, title, url: owner.url, text: owner.description };
  }
  if (document) return { tag: "Document", title: document.title ?? "", url: document.url };
  if (data.subject) return { tag: data.subject.kind, title: data.subject.title ?? "", url: data.subject.url };
  return { tag: data.post ? "Team update" : "Linear", title: "" };
}
