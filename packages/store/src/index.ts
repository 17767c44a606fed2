export { acknowledge, advance, seek } from "./consumers/move.js";
export {
  countUnread,
  cursorsBehind,
  MAX_READ,
  type Position,
  positionOf,
  type Reader,
} from "./consumers/position.js";
export { noteRead, readUnread } from "./consumers/read.js";
export {
  addConsumer,
  DEFAULT_CONSUMER,
  hasConsumer,
  register,
  removeConsumer,
  unknownConsumer,
} from "./consumers/register.js";
export { consumerStatuses, type StoredStatus } from "./consumers/status.js";
export { endTurn, hasTurn, renewTurn, takeTurn } from "./consumers/turn.js";
export { copyStore } from "./copy.js";
export { type HourOfRuns, runsByHour, wakesByState } from "./counts.js";
export { type Evidence, evidenceOn, type RecordEvidence, type Subject } from "./evidence.js";
export { isLive, LEASE_MS, RENEW_MS } from "./lease.js";
export { type Append, append, isNews } from "./log/append.js";
export { type BrowsePage, type BrowseQuery, browse, teamKeys } from "./log/browse.js";
export { listDecisions, logDecisions } from "./log/decisions.js";
export { findRecord, history, recordsAt } from "./log/history.js";
export { pageAt } from "./log/page.js";
export { purge } from "./log/remove.js";
export { retire, retirementOf } from "./log/retired.js";
export { WEBHOOK_ORIGIN } from "./log/twins.js";
export { openStore } from "./open.js";
export { applyRetention } from "./retention.js";
export { addSource, requireSource } from "./sources/register.js";
export {
  beginRun,
  endRun,
  moveCursor,
  type Run,
  type RunCounts,
  renewRun,
  saveCounts,
} from "./sources/run.js";
export { listRuns } from "./sources/run-log.js";
export {
  noteActivity,
  type SourceState,
  type Spending,
  saveHealth,
  saveLiveState,
  sourceCursor,
  sourceState,
  sourceStates,
} from "./sources/state.js";
export type { Store, Tx } from "./store.js";
export { LOOK_AGAIN_MS } from "./store.js";
export {
  addDeliveries,
  finishDeliveries,
  pendingDeliveries,
  putInWake,
  rewindDeliveries,
  seqsInWake,
  unscanned,
} from "./wakes/deliveries.js";
export { abandonedSeqs, consumersWithPending, reroute } from "./wakes/fallback.js";
export { GUARD_MS, heldIssues, holdIssue, releaseIssue, unhold, wakesTaken } from "./wakes/guard.js";
export { dueMarks, noteMarkAttempt } from "./wakes/marks.js";
export { receiverState, updateReceiver } from "./wakes/receiver.js";
export {
  countUncertain,
  findWake,
  insertWake,
  isBeingCalled,
  listWakes,
  nextRetry,
  openWake,
  updateWake,
  type Wake,
} from "./wakes/wakes.js";
