export { acknowledge, seek } from "./consumers/move.js";
export {
  countUnread,
  MAX_READ,
  type Position,
  positionOf,
  type Reader,
  type UnreadCount,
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
export { consumerStatuses } from "./consumers/status.js";
export { endTurn, hasTurn, renewTurn, type Turn, takeTurn } from "./consumers/turn.js";
export { LEASE_MS, RENEW_MS } from "./lease.js";
export { type Append, append, isNews } from "./log/append.js";
export { type Decision, logDecisions } from "./log/decisions.js";
export { history } from "./log/history.js";
export { purge } from "./log/remove.js";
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
export { type SourceState, saveVerdict, sourceCursor, sourceState, sourceStates } from "./sources/state.js";
export type { Store, Tx } from "./store.js";
