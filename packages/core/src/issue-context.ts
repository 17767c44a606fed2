import { SECOND } from "./duration.js";
import type { EventDraft } from "./record.js";

/** How long a wake waits for its issue's context, before its receiver is called. */
export const CONTEXT_MS = 5 * SECOND;

/** Another issue, as a brief names it. */
export interface IssueLink {
  id: string;
  identifier: string;
  title: string;
  url?: string;
  state?: { name: string; type: string };
}

export interface ContextComment {
  id: string;
  author: { id: string; name: string };
  createdAt: string;
  /** Markdown. */
  body: string;
  url?: string;
}

/** An issue as it stands at one moment. Every text in it was written by other people. */
export interface IssueContext {
  issue: IssueLink & {
    /** Markdown. */
    description?: string;
    priority?: number;
    priorityLabel?: string;
    team?: { id: string; key: string; name: string };
    project?: { id: string; name: string };
    assignee?: { id: string; name: string };
    delegate?: { id: string; name: string };
    branchName?: string;
  };
  /** The account that read it. */
  viewer?: { id: string; name: string };
  labels: string[];
  parent?: IssueLink;
  subIssues: IssueLink[];
  /** The open issues that block it. */
  blockers: IssueLink[];
  attachments: { title: string; url: string }[];
  /** Oldest first, each with its root first. */
  threads: ContextComment[][];
  /** Comments that were left out because the source's filters would drop their authors. */
  filteredComments: number;
  /** What was cut to fit, a sentence each. */
  cut: string[];
  /** All of the above as text for a prompt. It is not fenced. */
  text: string;
}

export interface ContextRequest<Data = unknown> {
  /** The issue's id or identifier. */
  issue: string;
  /** The record that asks for the work. Its thread is cut last. */
  record?: EventDraft<Data> | undefined;
  /** Links to uploaded files must work without a key for at least this long. */
  linksValidMs: number;
  /** The most characters of `text`. */
  maxLength: number;
}
