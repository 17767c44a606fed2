export { classify } from "./classify.js";
export { type Answer, type Client, type ClientSettings, createClient } from "./client.js";
export { type ApiKey, type Credential, credentialId, holdsKey, readAuthorization } from "./credential.js";
export { failedFor, RequestError } from "./request-error.js";
