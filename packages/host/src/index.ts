export { linear } from "@linear-inbox/source-linear";
export type { Consumer, Inbox, SourceStatus, Status, SyncResult } from "./api.js";
export { diagnose, openInbox } from "./open.js";
export type { InboxOptions } from "./options.js";
