// What a source can do besides polling. It is loaded at its first use, so that a process which only polls starts sooner.
export { listAssigned } from "./adopt/assigned.js";
export { check } from "./check.js";
export { readContext } from "./context/read-context.js";
export { listen } from "./live/listen.js";
export { checkIssue } from "./standing/check-issue.js";
export { explain } from "./trace/explain.js";
export { findIssue } from "./trace/search.js";
export { receiveWebhook } from "./webhook/receive.js";
export { link } from "./writes/link.js";
export { markRead } from "./writes/mark-read.js";
export { move, start } from "./writes/move.js";
export { react } from "./writes/react.js";
