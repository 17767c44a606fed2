import * as z from "zod";
import type { Audience } from "./audience.js";
import type { Issue, Team, User } from "./entities.js";
import { badArgument, entityNotFound, issueConflict } from "./errors.js";
import { archived, changeIssue, RESTORED } from "./history.js";
import { enterState, statesOf } from "./states.js";
import { findIssue, findTeam, type Workspace } from "./workspace.js";

/** A field that is absent stays as it is, and null clears it. */
export interface IssueInput {
  title?: string | null;
  description?: string | null;
  priority?: number | null;
  stateId?: string | null;
  assigneeId?: string | null;
  delegateId?: string | null;
  parentId?: string | null;
}

export interface NewIssueInput extends IssueInput {
  id?: string | null;
  teamId: string;
  subscriberIds?: string[] | null;
}

export interface AttachmentInput {
  issueId: string;
  url: string;
  title: string;
}

const LOWEST_PRIORITY = 4;

const holdersOf = ({ assignee, delegate }: Issue): User[] =>
  [...new Set([assignee, delegate])].filter((user) => user !== null);

/** What a client can do to an issue. A write that is refused changes nothing. */
export class IssueWrites {
  readonly #workspace: Workspace;
  readonly #audience: Audience;

  constructor(workspace: Workspace, audience: Audience) {
    this.#workspace = workspace;
    this.#audience = audience;
  }

  create(creator: User, { id, teamId, subscriberIds, ...input }: NewIssueInput): Issue {
    if (id != null && !z.uuidv4().safeParse(id).success) throw badArgument("id must be a UUID v4.");
    if (id != null && this.#workspace.issues.has(id)) throw issueConflict();
    const team = findTeam(this.#workspace, teamId);
    if (!team) throw entityNotFound("Team");
    const fields = this.#fieldsOf({ title: "", ...input }, team);
    const subscribers = (subscriberIds ?? []).map((userId) => this.#user(userId));

    const issue = this.#workspace.directory.addIssue({ ...fields, team, creator, id: id ?? undefined });
    const audience = this.#audience;
    audience.subscribe(issue, [creator, ...subscribers]);
    audience.notifyOfIssue("issueAssignedToYou", issue, creator, holdersOf(issue));
    audience.notifyOfIssue("issueMention", issue, creator, audience.newlyMentioned(issue.description));
    return issue;
  }

  update(user: User, id: string, input: IssueInput): Issue {
    const issue = this.#issue(id);
    const before = { ...issue };
    this.#change(user, issue, this.#fieldsOf(input, issue.team));

    const audience = this.#audience;
    const notify = (type: string, users: User[]): void => audience.notifyOfIssue(type, issue, user, users);
    const [had, have] = [holdersOf(before), holdersOf(issue)];
    const without = (users: User[], others: User[]): User[] => users.filter((one) => !others.includes(one));
    notify("issueUnassignedFromYou", without(had, have));
    notify("issueAssignedToYou", without(have, had));
    notify("issueMention", audience.newlyMentioned(issue.description, before.description));
    if (issue.state.name !== before.state.name) {
      this.#workspace.stateChanges.push({ issue, from: before.state.name, to: issue.state.name, user });
      notify("issueStatusChanged", audience.subscribersOf(issue));
    }
    return issue;
  }

  /** An issue has one attachment for each URL. */
  attach({ issueId, url, title }: AttachmentInput): Issue["attachments"][number] {
    const issue = this.#issue(issueId);
    if (!URL.canParse(url)) throw badArgument("url must be a URL.");
    if (!title.trim()) throw badArgument("title must not be empty.");
    const attachment = { title, url };
    const at = issue.attachments.findIndex((one) => one.url === url);
    issue.attachments = at < 0 ? [...issue.attachments, attachment] : issue.attachments.with(at, attachment);
    return attachment;
  }

  archive(user: User, id: string, trash: boolean): Issue {
    const issue = this.#issue(id);
    return this.#change(user, issue, archived(issue, this.#workspace.now(), trash));
  }

  restore(user: User, id: string): Issue {
    return this.#change(user, this.#issue(id), RESTORED);
  }

  #change(actor: User, issue: Issue, fields: Partial<Issue>): Issue {
    changeIssue(this.#workspace, issue, fields, { actor, botActor: null });
    return issue;
  }

  #fieldsOf(input: IssueInput, team: Team): Partial<Issue> {
    const { title, description, priority, stateId, assigneeId, delegateId, parentId } = input;
    if (title !== undefined && !title?.trim()) throw badArgument("title must not be empty.");
    if (priority != null && (priority < 0 || priority > LOWEST_PRIORITY))
      throw badArgument(`priority must be from 0 to ${LOWEST_PRIORITY}.`);
    const state = statesOf(this.#workspace, team).find(({ id }) => id === stateId);
    if (stateId != null && !state) throw entityNotFound("WorkflowState");
    const delegate = delegateId == null ? null : this.#user(delegateId);
    if (delegate && !delegate.app) throw badArgument("delegateId must be an app user.");
    return {
      ...(title && { title }),
      ...(description !== undefined && { description }),
      ...(priority !== undefined && { priority: priority ?? 0 }),
      ...(state && enterState(state, this.#workspace.now())),
      ...(assigneeId !== undefined && { assignee: assigneeId === null ? null : this.#user(assigneeId) }),
      ...(delegateId !== undefined && { delegate }),
      ...(parentId !== undefined && { parent: parentId === null ? null : this.#issue(parentId) }),
    };
  }

  #issue(id: string): Issue {
    const issue = findIssue(this.#workspace, id);
    if (!issue) throw entityNotFound("Issue");
    return issue;
  }

  #user(id: string): User {
    const user = this.#workspace.users.get(id);
    if (!user) throw entityNotFound("User");
    return user;
  }
}
