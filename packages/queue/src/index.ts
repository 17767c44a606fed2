export {
  findRecord,
  LEASE_MS,
  LOOK_AGAIN_MS,
  type Purpose,
  RENEW_MS,
  reserveWaitMs,
  type Store,
  sourceState,
  type Tx,
} from "@linear-inbox/store";
export { addConsumer, addSource, DEFAULT_CONSUMER, hasConsumer, register } from "./consumers.js";
export { storeAndDistribute } from "./distribute.js";
export { REQUEST_EVENTS } from "./feedback/requests.js";
export { linkOfText } from "./feedback/results.js";
export { noteWaiting } from "./feedback/waiting-notes.js";
export { type Holders, loadHolders, noteSeen, removeHolder, saveHolder } from "./holders.js";
export { type EndedLane, nextEndedLane, settleEndedLane, takeEndedLane } from "./lane-ends.js";
export { perOf } from "./lane-key.js";
export { ENDING_MS, IN_QUEUE, refreshQueue } from "./lanes.js";
export { sourceNeeds } from "./needs.js";
export { commentKey, GIVE_UP_TRIES, type NewWrite, queueReadMarks, queueWrites } from "./outbox/add.js";
export { dropEarlierMoves } from "./outbox/cancel.js";
export { prepareReply, type ReplyTo } from "./outbox/prepare-reply.js";
export { REFUSED_FOR, requeueRefused, requeueSetAside, retryWrites, reviveWrites } from "./outbox/revive.js";
export { noteAborted, noteFailed, noteSent } from "./outbox/settle.js";
export { dueWrites, MAX_AT_ONCE, type Taken, takeWrites, type Write } from "./outbox/take.js";
export { deleteSomeRecords, deleteSourceRows, moveSourceRows } from "./owned-rows.js";
export { acknowledge, acknowledgeIn } from "./reading/acknowledge.js";
export { offer } from "./reading/offer.js";
export { countUnread, MAX_READ, positionOf, type Reader } from "./reading/position.js";
export { type Page, read, readAndAcknowledge, readOn, resultOf } from "./reading/read.js";
export type { ReadResult } from "./reading/result.js";
export { seek } from "./reading/seek.js";
export { endTurn, hasTurn, takeTurn } from "./reading/turn.js";
export { readUnread } from "./reading/unread.js";
export { removeConsumer } from "./remove-consumer.js";
export {
  type ConfiguredConsumers,
  type ConsumerFacts,
  consumerFacts,
  type SilentWake,
} from "./reports/consumer-facts.js";
export { type Standing, standingOf, unfinishedAmong } from "./reports/standing.js";
export {
  type ConsumerStatus,
  type FailedWrite,
  type HeldIssue,
  QUEUE_REASONS,
  type QueuedLane,
  type QueueReason,
  type RunningWake,
  type WakeAttempt,
  type WakeDetails,
  type WakeWrite,
} from "./reports/types.js";
export { unreadMarks } from "./reports/unread-marks.js";
export { attemptsOf, describeWake, writesOf } from "./reports/wake-details.js";
export { isOpenState, type SeenWake, STALLED_AFTER_MS, type WakeEntry } from "./reports/wake-entry.js";
export { entriesOf, listWakes, wakesByState } from "./reports/wake-log.js";
export { rerouteToDefault } from "./reroute.js";
export { purge } from "./retention/purge.js";
export { removeRecords } from "./retention/remove-records.js";
export { applyRetention, GUARD_MS } from "./retention/retention.js";
export { REMOVAL_STEP } from "./retention/step.js";
export { forgetSource } from "./sources/forget.js";
export { formerNames } from "./sources/former-names.js";
export { renameSource } from "./sources/rename.js";
export { type StopResult, stopWake } from "./stops/stop-wake.js";
export { type MessageResult, settleMessages } from "./stops/tell.js";
export { WITHDRAWAL_TEXTS } from "./stops/withdrawal.js";
export { subscribe, subscribeAttached } from "./subscriptions/subscribe.js";
export { type PassOver, type Subscriptions, subscriptionsOf } from "./subscriptions/subscriptions.js";
export { unknownConsumer } from "./unknown-consumer.js";
export { ackWake } from "./wakes/ack-wake.js";
export { requireWake } from "./wakes/by-hand.js";
export { type Claimed, claim, type Offer } from "./wakes/claim.js";
export { dueInterruptions, type Interruptible } from "./wakes/interruptions.js";
export { endHolds } from "./wakes/loop-guard.js";
export type { Claimant } from "./wakes/next-wake.js";
export type { Pause } from "./wakes/pause.js";
export { readyLanes } from "./wakes/queue.js";
export { type Answer, asOf, entryOf, holdsLane, type NotCalled, type Said } from "./wakes/receipt.js";
export { recover } from "./wakes/recover.js";
export { releaseIssue } from "./wakes/release-issue.js";
export { retryAllWakes, retryWake } from "./wakes/retry-wake.js";
export { settle } from "./wakes/settle.js";
export { findWakes, openWakes, type Wake } from "./wakes/wake.js";
