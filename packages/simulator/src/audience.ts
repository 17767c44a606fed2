import type { Activity } from "./activity.js";
import type { Comment, Issue, User } from "./entities.js";
import { profileUrl, type Workspace } from "./workspace.js";

const HANDLE = String.raw`[\p{L}\p{N}_]+(?:[.+-][\p{L}\p{N}_]+)*`;
const MENTION = new RegExp(String.raw`(?:${profileUrl("")}|(?<![\p{L}\p{N}])@)(${HANDLE})`, "giu");

const issueOf = ({ subject }: Comment): Issue | undefined =>
  subject.kind === "issue" ? subject.issue : undefined;

/** Decides who hears of a client's write, and notifies them. Nobody hears of their own. */
export class Audience {
  readonly #workspace: Workspace;
  readonly #activity: Activity;
  readonly #subscribed = new Map<Issue | Comment, Set<User>>();

  constructor(workspace: Workspace, activity: Activity) {
    this.#workspace = workspace;
    this.#activity = activity;
  }

  /** A comment stands for the thread of which it is the root. */
  subscribe(to: Issue | Comment, users: readonly User[]): void {
    this.#subscribed.set(to, new Set([...(this.#subscribed.get(to) ?? []), ...users]));
  }

  subscribersOf(issue: Issue | undefined): User[] {
    const own = issue ? [...(this.#subscribed.get(issue) ?? []), issue.assignee, issue.delegate] : [];
    return [...new Set([...this.#workspace.subscribers, ...own])].filter((user) => user !== null);
  }

  /** The subscribers of the comment's issue, and those of its thread. */
  readersOf(comment: Comment): User[] {
    const ofThread = this.#subscribed.get(comment.parent ?? comment) ?? [];
    return [...new Set([...this.subscribersOf(issueOf(comment)), ...ofThread])];
  }

  /** Those whom `text` names by profile URL or as `@handle`, and `before` did not. */
  newlyMentioned(text: string | null, before: string | null = null): User[] {
    const handlesIn = (body: string | null): unknown[] =>
      [...(body ?? "").matchAll(MENTION)].map(([, handle]) => handle?.toLowerCase());
    const [now, earlier] = [handlesIn(text), handlesIn(before)];
    return [...this.#workspace.users.values()].filter(({ displayName }) => {
      const handle = displayName.toLowerCase();
      return now.includes(handle) && !earlier.includes(handle);
    });
  }

  /** Also subscribes them. */
  notifyOfIssue(type: string, issue: Issue, actor: User, users: readonly User[]): void {
    const subject = this.#activity.subjects.ofIssue(issue);
    this.subscribe(issue, users);
    for (const to of users) if (to !== actor) this.#activity.addNotification(type, subject, { actor, to });
  }

  /** Also subscribes the author to the issue. A mention in a reply subscribes to that thread only. */
  notifyOfMentions(comment: Comment, author: User, mentioned: readonly User[]): void {
    const issue = issueOf(comment);
    if (issue) this.subscribe(issue, [author]);
    this.subscribe(comment.parent ?? issue ?? comment, mentioned);
    this.notifyOfComment("CommentMention", comment, author, mentioned);
  }

  notifyOfComment(
    suffix: string,
    comment: Comment,
    actor: User,
    users: readonly User[],
    emoji?: string,
  ): void {
    for (const to of users) {
      if (to !== actor)
        this.#activity.aboutComment(suffix, comment, { actor, to }).reactionEmoji = emoji ?? null;
    }
  }
}
