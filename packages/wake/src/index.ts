export { giveBack, handOver, holdOpen, payloadOf, type Waker } from "./deliver.js";
export { fallBack } from "./fallback.js";
export { markConsumed } from "./mark-read.js";
export type { Offer } from "./offer.js";
export {
  compileMatch,
  compileRoutes,
  type Match,
  ownerOf,
  type Policy,
  type Routes,
  routedConsumers,
  type WakeRules,
  type WakingPolicy,
} from "./policy.js";
export { fence, recordBlock, underWarning } from "./prompt.js";
export { awaitOffer, detach, pump, pumpOnce, type Target } from "./pump.js";
export { entryOf } from "./receipt.js";
export { commandReceiver } from "./receivers/command.js";
export { functionReceiver, type WakeHandler } from "./receivers/function.js";
export { checkHttpTarget, type HttpTarget, httpReceiver } from "./receivers/http.js";
export type { Receiver, WakePayload } from "./receivers/receiver.js";
export { describeExit, runCommand } from "./receivers/run-command.js";
export { catchUp, scan } from "./scan.js";
export { ackWake, retryWake } from "./settle.js";
