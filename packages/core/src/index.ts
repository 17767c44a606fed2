export type {
  AcceptedWebhook,
  Card,
  Explanation,
  IssueNames,
  ListenContext,
  LiveState,
  RefusedWebhook,
  Reply,
  SentReply,
  TraceTarget,
  Webhook,
  WebhookContext,
} from "./abilities.js";
export { linkAbort, untilAborted, withDeadline } from "./abort.js";
export { type Audience, operatorOnly, pasteable, shellWords, takeAudienceFrom } from "./advice.js";
export { type Assignment, type AssignmentPage, adoptionAdvice, baselineAdvice } from "./assignments.js";
export { type Clock, MAX_TIMER_MS, repeat, sleep, systemClock } from "./clock.js";
export {
  type Cut,
  FEEDBACK,
  type Feedback,
  type HttpTarget,
  type LaneEnd,
  type LaneEndHandler,
  type LaneRules,
  type Match,
  type Routes,
  STOP_KINDS,
  type StopHandler,
  type StopKind,
  type WakeHandler,
  type WakeLane,
  type WakePayload,
  type WakeRules,
  type WakeStop,
} from "./consumer-rules.js";
export { isPostgres, looksLikeConnection } from "./database-location.js";
export {
  DAY,
  type Duration,
  formatDuration,
  HOUR,
  isoTime,
  MINUTE,
  parseDuration,
  SECOND,
  tryDuration,
} from "./duration.js";
export { type ErrorCode, type Fault, InboxError, messageOf, toFault } from "./errors.js";
export { compileGlobs, withPlainSpaces } from "./glob.js";
export { importReaching, MAX_IMPORT_DAYS } from "./importing.js";
export {
  CONTEXT_MS,
  type ContextComment,
  type ContextRequest,
  type IssueContext,
  type IssueLink,
} from "./issue-context.js";
export type { IssueCheck, IssueNow, Lapse, RecordChange, WatchedIssue } from "./issue-now.js";
export { jsonBytesOver } from "./json-size.js";
export { type Link, parseLink, redactLink } from "./link.js";
export { nearMiss, parseName } from "./names.js";
export { Notifier } from "./notifier.js";
export { checkAt, checkName, checkOptions, OptionError, type OptionPath, refusal } from "./options/check.js";
export {
  condenseSchema,
  type FilterRules,
  filterRulesSchema,
  quotaShareSchema,
  scheduleSchema,
} from "./options/source-options.js";
export * as option from "./options/values.js";
export type { Receipt, Receiver } from "./receiver.js";
export {
  ACTOR_KINDS,
  type Actor,
  type Draft,
  EVENTS,
  type EventDraft,
  type InboxRecord,
  type NoticeData,
  type NoticeDraft,
  notice,
  type RecordEvent,
  type Scope,
} from "./record.js";
export type { Health, RunResult, SkippedPeriod } from "./reports.js";
export {
  COMMENT_KINDS,
  KEPT_KINDS,
  type ReceiverKind,
  WAKE_STATES,
  type WakeState,
  WRITE_NAMES,
  type WriteKind,
} from "./reports.js";
export { cutAnswer, type Given, keepLinks, readResult, type WakeResult } from "./result.js";
export { applyRules, type Drop, dropOf, filterDropOf, provenNames, teamNames } from "./rules.js";
export type { Logger, Runtime } from "./runtime.js";
export { type NextPoll, parseSchedule, type Schedule } from "./schedule.js";
export {
  type Batch,
  type Condense,
  DEFAULT_SCHEDULE,
  type Finding,
  type Merge,
  type Needs,
  type OfflineAbilities,
  type PollContext,
  type Quota,
  type Source,
  type SourceContext,
  type Stop,
} from "./source.js";
export { VERSION } from "./version.js";
