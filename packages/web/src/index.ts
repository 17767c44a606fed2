export { type WebOptions, webHandler } from "./handler.js";
export { serveWeb } from "./serve.js";
