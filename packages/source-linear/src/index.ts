export { linear } from "./linear.js";
export type { LinearComment, LinearData, LinearIssue } from "./mapping/index.js";
export { offlineLinear } from "./offline.js";
export { type LinearOptions, linearSchema, oauthSchema, webhookSchema } from "./options-schema.js";
export type { SelftestFinding } from "./selftest/report.js";
export type { SelftestPlan } from "./selftest/run.js";
export { stateFolder } from "./state-folder.js";

export const loadSelftest = () => import("./selftest/run.js");
export { isClosed } from "./mapping/index.js";
