export type { Runner } from "./admit.js";
export { callSource } from "./call-source.js";
export { expectedRun } from "./expected-run.js";
export type { RunProgress } from "./progress.js";
export { receiveWebhook } from "./receive-webhook.js";
export { RunLimiter } from "./run-limiter.js";
export { startSchedulerHeartbeat } from "./scheduler-heartbeat.js";
export { type SourceLoop, startSourceLoop } from "./source-loop.js";
export { syncSource } from "./sync-source.js";
