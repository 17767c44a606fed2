import type { Activity } from "./activity.js";
import type { Issue } from "./entities.js";
import type {
  ChangeOptions,
  CloseOptions,
  EventOptions,
  IssueEvents,
  IssueNotification,
  MayNotify,
} from "./event-types.js";
import { archived, changeIssue, RESTORED } from "./history.js";
import { enterState } from "./states.js";
import type { Workspace } from "./workspace.js";

const CLOSED_STATE_NAMES = { completed: "Done", canceled: "Canceled", duplicate: "Duplicate" };

export function createIssueEvents(workspace: Workspace, activity: Activity): IssueEvents {
  const { now, viewer } = workspace;

  function change(issue: Issue, fields: Partial<Issue>, options: ChangeOptions = {}): void {
    changeIssue(workspace, issue, fields, activity.resolveActor(options.actor), options.createdAt);
  }

  /** An event that changes the issue, and sends a notification of this type unless it is told not to. */
  function notifying<Options extends EventOptions>(
    type: string,
    fieldsOf: (issue: Issue, options: Partial<Options>) => Partial<Issue>,
  ): MayNotify<Options> {
    function event(options?: Partial<Options> & { notify?: true }): IssueNotification;
    function event(options: Partial<Options> & { notify?: boolean }): IssueNotification | undefined;
    function event(options: Partial<Options> & { notify?: boolean } = {}): IssueNotification | undefined {
      const subject = activity.subjects.ofIssue(options.issue);
      const { issue } = subject;
      change(issue, fieldsOf(issue, options), options);
      if (options.notify === false) return undefined;
      return Object.assign(activity.addNotification(type, subject, options), { issue });
    }
    return event;
  }

  return {
    assign: notifying("issueAssignedToYou", (_, { to = viewer }) => ({ assignee: to })),
    delegate: notifying("issueAssignedToYou", (_, { to = viewer }) => ({ delegate: to })),
    unassign: notifying("issueUnassignedFromYou", ({ assignee, delegate }, { to = viewer }) => ({
      assignee: assignee?.id === to.id ? null : assignee,
      delegate: delegate?.id === to.id ? null : delegate,
    })),
    closeIssue: notifying<CloseOptions>("issueStatusChanged", (_, { as: type = "completed", createdAt }) =>
      enterState({ name: CLOSED_STATE_NAMES[type], type }, createdAt ?? now()),
    ),
    reopenIssue: notifying("issueStatusChanged", () =>
      enterState({ name: "Todo", type: "unstarted" }, now()),
    ),
    editIssue: (issue, { state, ...fields }, options) =>
      change(issue, { ...fields, ...(state && enterState(state, options?.createdAt ?? now())) }, options),
    moveIssue(issue, team, options) {
      if (issue.team.id === team.id) return;
      issue.previousIdentifiers.push(issue.identifier);
      change(issue, workspace.nextPlaceIn(team), options);
    },
    archiveIssue: (issue, options) =>
      change(issue, archived(issue, options?.createdAt ?? now(), false), options),
    deleteIssue: (issue, options) =>
      change(issue, archived(issue, options?.createdAt ?? now(), true), options),
    restoreIssue: (issue, options) => change(issue, RESTORED, options),
    addBlocker(issue, blocker) {
      issue.blockedBy = [...new Set([...issue.blockedBy, blocker])];
    },
    removeBlocker(issue, blocker) {
      issue.blockedBy = issue.blockedBy.filter((other) => other !== blocker);
    },
  };
}
