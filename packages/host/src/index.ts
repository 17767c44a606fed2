export type { InboxOptions, McpServerEntry } from "@linear-inbox/config";
export { checkWebAccess, hostnameOf, isLoopback, repositoryForFile } from "@linear-inbox/config";
export type { WakePayload } from "@linear-inbox/core";
export { fence, recordBlock, repeatWarning, underWarning } from "@linear-inbox/dispatcher";
export {
  laneLines,
  type SourceEntry,
  type SourceStatus,
  type Status,
  settleAdvice,
  spansSources,
  type Trace,
  type TraceStep,
  traceLines,
  WAITS,
} from "@linear-inbox/inspect";
export {
  type ConsumerStatus,
  type HeldIssue,
  isOpenState,
  QUEUE_REASONS,
  type QueuedLane,
  type ReadResult,
  type RunningWake,
  type SeenWake,
  STALLED_AFTER_MS,
  type WakeAttempt,
  type WakeDetails,
  type WakeEntry,
  type WakeWrite,
} from "@linear-inbox/queue";
export type { RunProgress } from "@linear-inbox/runner";
export { linear } from "@linear-inbox/source-linear";
export type { RunEntry } from "@linear-inbox/store";
export type {
  BrowseOptions,
  BrowseResult,
  Consumer,
  HourOfRuns,
  Inbox,
  WakesOptions,
  WebConfig,
} from "./api.js";
export { polledDefaultDatabase, requireDatabase } from "./database.js";
export { type Listener, listen } from "./listen.js";
export { clientServers } from "./mcp-client.js";
export { diagnose, openInbox } from "./open.js";
export { unsettledWakes } from "./unsettled-wakes.js";
export { webTokenFile } from "./web-config.js";

export const loadSelftest = () => import("./selftest.js");
export { blockersOf } from "@linear-inbox/inspect";
export { setAudience, withAudience } from "./audience.js";
export { linearSyntax } from "./markdown/linear-syntax.js";
export { MAX_SHOWN_LENGTH, shownWords } from "./markdown/shown-words.js";
