export type { Runner } from "./admit.js";
export { describeHealth, describeLive } from "./health.js";
export { ingest } from "./ingest.js";
export { type SourceLoop, startSourceLoop } from "./source-loop.js";
export { syncSource } from "./sync-source.js";
export { Turnstile } from "./turnstile.js";
