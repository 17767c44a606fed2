// What `import "linear-inbox"` gives. Every name here is a promise to users.

export type {
  ConsumerConfig,
  InboxOptions,
  McpServerEntry,
  RouteOptions,
  WakeOptions,
} from "@linear-inbox/config";
export type {
  Card,
  Duration,
  EventDraft,
  Fault,
  FilterRules,
  IssueContext,
  LaneEnd,
  LaneEndHandler,
  Link,
  Match,
  Merge,
  SourceContext,
  Stop,
  StopHandler,
  WakeHandler,
  WakeLane,
  WakePayload,
  WakeResult,
  WakeState,
  WakeStop,
} from "@linear-inbox/core";
export {
  type Actor,
  type Assignment,
  type AssignmentPage,
  type Batch,
  type Clock,
  type Condense,
  type Draft,
  type Drop,
  type ErrorCode,
  type Finding,
  InboxError,
  type InboxRecord,
  type Logger,
  type PollContext,
  type RecordEvent,
  type RunResult,
  type SkippedPeriod,
  type Source,
} from "@linear-inbox/core";
export { fence } from "@linear-inbox/dispatcher";
export type { SourceEntry, SourceStatus, Status, Trace } from "@linear-inbox/inspect";
export type { ConsumerStatus, ReadResult, SeenWake, WakeDetails, WakeEntry } from "@linear-inbox/queue";
export {
  type LinearComment,
  type LinearData,
  type LinearIssue,
  type LinearOptions,
  linear,
} from "@linear-inbox/source-linear";
export type { DecisionEntry, RunEntry } from "@linear-inbox/store";
export type {
  BrowseOptions,
  BrowseResult,
  Consumer,
  EachOptions,
  Inbox,
  ReadOptions,
  RecordHandler,
  ReplyResult,
  StartOptions,
  SyncOptions,
  SyncResult,
  WaitOptions,
} from "./api.js";
export { openInbox } from "./open.js";
