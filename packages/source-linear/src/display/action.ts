import type { EventDraft } from "@linear-inbox/core";
import type { LinearData } from "../mapping/index.js";
import { emojiOf } from "./emoji.js";

/** A notification type is a subject and an ending, as in `projectUpdate` and `NewComment`. */
const TYPE =
  /^(issue|document|pullRequest|agentConversation|customer(?:Need)?|(?:project|initiative|team)(?:Update|Milestone)?)([A-Z].*)$/;

/** `$it` stands for the subject, and `$emoji` for the reaction. */
const BY_ENDING = new Map(
  Object.entries({
    AddedAsLead: "Made you the lead of the $it",
    AddedAsMember: "Added you to the $it",
    AddedAsOwner: "Made you the owner of the $it",
    AddedToTriage: "Added the $it to triage",
    AddedToView: "The $it entered a view that you follow",
    Approved: "Approved the $it",
    AssignedToYou: "Assigned the $it to you",
    Blocking: "The $it blocks another",
    ChangesRequested: "Requested changes to the $it",
    ChecksFailed: "The checks of the $it failed",
    Commented: "Commented",
    CommentMention: "Mentioned you in a comment",
    CommentReaction: "Reacted $emoji to a comment",
    ContentChange: "Edited the $it",
    Created: "Created the $it",
    Deleted: "Deleted the $it",
    DescriptionContentChange: "Edited the description of the $it",
    Due: "The $it is due",
    EmojiReaction: "Reacted $emoji to the $it",
    MarkedAsImportant: "Marked the $it as important",
    Mention: "Mentioned you in the $it",
    Moved: "Moved the $it",
    NewComment: "Commented",
    Prompt: "The $it is due",
    PriorityUrgent: "Marked the $it as urgent",
    Reaction: "Reacted $emoji to the $it",
    Reminder: "A reminder of the $it",
    RemovedAsOwner: "Removed you as the owner of the $it",
    RemovedFromMergeQueue: "The $it was removed from the merge queue",
    Reopened: "Reopened the $it",
    Resolved: "Resolved the $it",
    Restored: "Restored the $it",
    ReviewRequested: "Requested your review",
    ReviewRerequested: "Requested your review again",
    RoleChanged: "Changed your role in the $it",
    SharedWithYou: "Shared the $it with you",
    SlaBreached: "The $it has breached its SLA",
    SlaHighRisk: "The $it is close to breaching its SLA",
    StatusChanged: "Changed the status of the $it",
    StatusChangedAll: "Changed the status of the $it",
    Subscribed: "Subscribed you to the $it",
    ThreadResolved: "Resolved a thread",
    UnassignedFromYou: "Unassigned the $it from you",
    Unblocked: "The $it is no longer blocked",
    Unsubscribed: "Unsubscribed you from the $it",
  }),
);

const BY_TYPE = new Map(
  Object.entries({
    feedSummaryGenerated: "A summary of your feed is ready",
    oauthClientApprovalCreated: "Requested approval of an app",
    system: "Sent a system message",
    triageResponsibilityIssueAddedToTriage: "Added the issue to the triage that you are responsible for",
  }),
);

function spelledOut(camelCase: string): string {
  return camelCase.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** What happened, in words. A type that Linear has added since is spelled out. */
export function actionOf(event: EventDraft["event"], { type, emoji }: LinearData): string {
  if (event === "replied") return "Replied in a thread";
  if (event === "closed") return "Closed the issue";
  const [, subject = "", ending = ""] = TYPE.exec(type) ?? [];
  const phrase = BY_TYPE.get(type) ?? BY_ENDING.get(ending);
  if (!phrase) return spelledOut(type).replace(/^./, (first) => first.toUpperCase());
  return phrase
    .replace("$it", spelledOut(subject))
    .replace(" $emoji", () => (emoji ? ` ${emojiOf(emoji)}` : ""));
}
