import type { Actor } from "@linear-inbox/core";

/** A comment. One that was deleted before the poll has only its ids. */
export interface LinearComment {
  id: string;
  /** Markdown. */
  body?: string;
  url?: string;
  /** The root of its thread, if it is a reply. */
  parentId?: string;
}

export interface LinearIssue {
  id: string;
  /** Such as `ENG-1`. It changes when the issue moves to another team. */
  identifier: string;
  title: string;
  url?: string;
  /** Markdown. */
  description?: string;
  /** 0 for none, then 1 (urgent) to 4 (low). */
  priority?: number;
  priorityLabel?: string;
  /** `type` is Linear's word, such as `started`. New ones can appear. */
  state?: { name: string; type: string };
  assignee?: { id: string; name: string };
  /** The app that works on it for the assignee. */
  delegate?: { id: string };
  /** Present only while some consumer or route goes by labels. */
  labels?: { id: string; name: string }[];
}

/** A status update on a project or an initiative. */
interface LinearUpdate {
  id: string;
  url?: string;
  body?: string;
}

/**
 * The `data` of a Linear record. Entities are as they stood at the poll, with their texts whole.
 * What does not apply, or what Linear did not give, is absent and never null.
 */
export interface LinearData {
  /** Every notification behind this record: a mention in a comment has two, and an event that only a webhook told of has none. */
  notificationIds: string[];
  /** Linear's notification type, such as `issueCommentMention`. */
  type: string;
  issue?: LinearIssue;
  team?: { id: string; key: string; name: string };
  /** The issue's project, or the project that the event is about. */
  project?: { id: string; name: string; url?: string; description?: string };
  projectUpdate?: LinearUpdate;
  projectMilestone?: { id: string };
  initiative?: { id: string; name?: string; url?: string; description?: string };
  initiativeUpdate?: LinearUpdate;
  document?: { id: string; title?: string; url?: string; documentContentId?: string };
  /** A team's update. */
  post?: { id: string };
  /** What the event is about, if it is none of the above. `kind` is such as `Pull request`. */
  subject?: { kind: string; title?: string; url?: string };
  comment?: LinearComment;
  /** The root of the comment's thread. If the source's filters refuse its author, it is `filtered` and has no text. */
  parentComment?: LinearComment & {
    author?: { id: string; name: string };
    /** Set if its author is a guest other than the viewer. */
    guest?: Actor;
    filtered?: true;
  };
  /** The reaction, as Linear names it. */
  emoji?: string;
  /** On an assignment: the key of the delegation that was its twin, and so was not stored. */
  delegationKey?: string;
  /** Descriptions and bodies are absent, because they were too large for Linear to serve. */
  textsOmitted?: true;
}
