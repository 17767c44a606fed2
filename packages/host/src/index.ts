export { linear } from "@linear-inbox/source-linear";
export { fence, recordBlock, underWarning, type WakePayload } from "@linear-inbox/wake";
export type { Consumer, Inbox, SourceStatus, Status, SyncResult } from "./api.js";
export { clientServers } from "./mcp-client.js";
export type { McpServerEntry } from "./mcp-servers.js";
export { diagnose, openInbox } from "./open.js";
export type { InboxOptions } from "./options.js";
