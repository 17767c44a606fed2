export { browse, teamKeys } from "./browse.js";
export { describeConsumers } from "./consumer-status.js";
export { runsByHour, wakesByState } from "./counts.js";
export { checkSources, checkStore, findingOf } from "./doctor.js";
export type { Inspected, Setup } from "./inspected.js";
export { type SourceStatus, type Status, status } from "./status.js";
export { type Trace, type TraceStep, traceLines } from "./trace/report.js";
export { trace } from "./trace/trace.js";
export { listWakes } from "./wake-log.js";
