export type { Runner } from "./admit.js";
export { describeHealth } from "./health.js";
export { parseSchedule } from "./schedule.js";
export { type LoopEvents, type SourceLoop, startSourceLoop } from "./source-loop.js";
export { syncSource } from "./sync-source.js";
