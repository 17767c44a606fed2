export { deleteEach, insertEach, selectEach, updateEach } from "./batch.js";
export { chunks, fromJson, fromTime, labelColumn, textColumn } from "./columns.js";
export { copyStore } from "./copy.js";
export { deleteSome } from "./delete-some.js";
export type { DeliveryRow, LaneRow, OutboxRow, Withdrawal } from "./delivery-tables.js";
export type { Db } from "./engine.js";
export { commitLazily } from "./lazy-commit.js";
export { isLive, LEASE_MS, LOOK_AGAIN_MS, RENEW_MS } from "./lease.js";
export { type Append, append, isNews } from "./log/append.js";
export { ADOPTION_ORIGIN, unrecordedAssignments } from "./log/assignments.js";
export { listDecisions, logDecisions, toDecision } from "./log/decisions.js";
export { findRecord, firstSince, history, loadRecords } from "./log/history.js";
export { findIssues, type KnownIssue } from "./log/issues.js";
export { isImportOrigin, runOrigin, WEBHOOK_ORIGIN } from "./log/origin.js";
export { PAGE_COLUMNS_SQL, type PageRow, pageAt, pageOf } from "./log/page.js";
export { retire, retirementOf } from "./log/retired.js";
export { RECORD_COLUMNS, toRecord } from "./log/row.js";
export { openStore } from "./open.js";
export type { ProcessLocks } from "./process-locks.js";
export type { DecisionEntry, RunEntry, SourceHealth } from "./reports.js";
export { handledIds, saveHandled } from "./sources/handled.js";
export { describeHealth, describeLive, LIVE_HEARTBEAT_MS } from "./sources/health.js";
export { inheritState } from "./sources/inherit.js";
export { insertSource, requireSource, sourceNames } from "./sources/register.js";
export { type Purpose, RESERVES, reserveWaitMs } from "./sources/reserve.js";
export {
  beginRun,
  endRun,
  moveCursor,
  type Run,
  type RunCounts,
  renewRun,
  saveCounts,
} from "./sources/run.js";
export { listRuns, pruneRuns } from "./sources/run-log.js";
export {
  deleteSchedulers,
  listSchedulers,
  SCHEDULER_BEAT_MS,
  type Scheduler,
  saveSchedulers,
} from "./sources/schedulers.js";
export { saveSkipped } from "./sources/skipped.js";
export {
  noteActivity,
  type SourceState,
  type Spending,
  saveHealth,
  saveLiveState,
  saveQuota,
  sourceCursor,
  sourceState,
  sourceStates,
} from "./sources/state.js";
export type { Store, Tx, Watcher } from "./store.js";
export type { Retirement, Tables } from "./tables.js";
