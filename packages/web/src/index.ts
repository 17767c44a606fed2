export { type WebOptions, webHandler } from "./handler.js";
export { DEFAULT_PORT, type Page, serveWeb } from "./serve.js";
