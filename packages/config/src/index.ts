export type { RunCondenser } from "./condenser.js";
export {
  type ConsumerConfig,
  type ConsumerSettings,
  type WakeOptions,
  type WakeSettings,
  wakeRules,
} from "./consumers.js";
export { locateDatabase } from "./database.js";
export { configFindings, webhooksOff } from "./findings.js";
export { clientMcpServers, type McpServerEntry, mcpServers } from "./mcp-servers.js";
export { type DataOf, type InboxOptions, resolveSettings } from "./options.js";
export { commandEnv, redact } from "./secrets.js";
export { defaultSettings, type Settings, type WebSettings } from "./settings.js";
export { watchConfig } from "./watch.js";
export { checkWebAccess, hostnameOf, isLoopback } from "./web-access.js";
export { webhookAddress } from "./webhook-address.js";
