// What `import "linear-inbox/web"` gives. Every name here is a promise to users.

export { type WebOptions, webHandler } from "./handler.js";
