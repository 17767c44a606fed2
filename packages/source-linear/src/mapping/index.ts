export type { LinearData } from "./data.js";
export { toDraft } from "./draft.js";
export { type Lookups, lookUp } from "./look-up.js";
export { mergeRecords } from "./merge.js";
export { ROW_FRAGMENTS, type Row, rowSchema } from "./row.js";
export { withinSizeLimit } from "./size-limit.js";
export { oneLine } from "./text.js";
export { DEFAULT_TYPES, resolveTypes } from "./types.js";
