export { type ApiKey, keyCredential } from "./api-key.js";
export { classify } from "./classify.js";
export { type Answer, type Client, type ClientSettings, createClient, replacementOf } from "./client.js";
export type { Credential } from "./credential.js";
export { failedFor, RequestError } from "./request-error.js";
export { VIEWER } from "./viewer-query.js";
