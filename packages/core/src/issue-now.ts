import type { IssueContext } from "./issue-context.js";
import type { EventDraft, Scope } from "./record.js";

// A notification says what happened. These say how its issue stands now.

/** Why a record no longer asks for anything. */
export type Lapse = "comment-deleted" | "issue-deleted" | "already-closed" | "already-unassigned";

/** What has become of a record since it was stored. */
export interface RecordChange<Data = unknown> {
  key: string;
  lapse?: Lapse | undefined;
  /** The viewer closed or gave away the issue itself. Work that is taken up again then goes on. */
  isOwnAct?: boolean | undefined;
  /** The record with its present texts, if one was edited. */
  edited?: EventDraft<Data> | undefined;
}

/** What a source finds just before a wake. */
export interface IssueCheck<Data = unknown> {
  /** Absent if the issue is gone. */
  context?: IssueContext | undefined;
  /** Only the records that have changed. */
  changes: RecordChange<Data>[];
  /** The identifiers of its open blockers. One that a filter hides is an empty text. */
  blockers: string[];
}

/** An issue that an agent is at work on, or whose blockers one waits for. */
export interface WatchedIssue {
  id: string;
  isBlocked: boolean;
}

/** A watched issue, as a poll found it. */
export interface IssueNow {
  id: string;
  /** With `labels` if the poll asks for them. */
  scope: Scope;
  /** The latest change of its team, project or labels was the viewer's own. */
  isOwnChange?: boolean | undefined;
  /** As in `IssueCheck`. Absent if this poll did not read them. */
  blockers?: string[] | undefined;
}
