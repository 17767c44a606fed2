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
    /** 0 for none, then 1 (urgent) to 4 (low). */
    priority?: number;
    priorityLabel?: string;
    team?: { id: string; key: string; name: string };
    project?: { id: string; name: string };
    assignee?: { id: string; name: string };
    /** The app that works on it for the assignee. */
    delegate?: { id: string; name: string };
    /** The git branch that Linear suggests. */
    branchName?: string;
  };
  /** The account that read it. */
  viewer?: { id: string; name: string };
  /** Their names. */
  labels: string[];
  /** This and the other related issues are left out if the team filters would drop them. */
  parent?: IssueLink;
  subIssues: IssueLink[];
  /** The open issues that block it. */
  blockers: IssueLink[];
  attachments: { title: string; url: string }[];
  /** The newest 50 comments by thread, oldest first. Each thread has its root first. */
  threads: ContextComment[][];
  /** Comments that were left out because the source's filters would drop their authors. */
  filteredComments: number;
  /** What was cut to fit, a sentence each. */
  cut: string[];
  /**
   * All of the above as text for a prompt. It is not fenced, so wrap it with `fence`. To fit, other threads are cut
   * first, then the lists, and last the description and the record's own thread.
   */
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
  /** Leaves out the comments of guests whom `allowActors` does not name. */
  withoutGuests?: boolean | undefined;
}
