export { contentOf } from "./content.js";
export type { LinearComment, LinearData, LinearIssue } from "./data.js";
export { priorityOf, summaryOf, toDraft } from "./draft.js";
export { byIds, fetchAll, type Lookups, lookUp } from "./look-up.js";
export { namedViewerSchema, VIEWER_FIELDS, type Viewer } from "./mentions.js";
export { mergeRecords } from "./merge.js";
export {
  BOT_FIELDS,
  COMMENT_ACTORS,
  COMMENT_AUTHOR,
  COMMENT_FIELDS,
  commentSchema,
  EXTERNAL_USER_FIELDS,
  isRow,
  issueFields,
  PROJECT_FIELDS,
  type Row,
  type RowExtras,
  rowFragments,
  rowSchema,
  TEAM_FIELDS,
  UPDATE_FIELDS,
  USER_FIELDS,
} from "./row.js";
export { actorOf } from "./row-data.js";
export { readScopeOf, type ScopedSubject, scopedSubjectsOf } from "./scoped-subjects.js";
export { withinSizeLimit } from "./size-limit.js";
export { belongsTo, isClosed, markObsolete, stopsAmong } from "./stops.js";
export { cutText, head, oneLine } from "./text.js";
export { DELEGATION_PREFIX, joinTwins } from "./twins.js";
export {
  DEFAULT_TYPES,
  entryOfType,
  resolveTypes,
  type Selection,
  stopKindOfType,
  typesOfStops,
  typeWarnings,
} from "./types.js";
