export { serveMcp, WRITING_TOOLS } from "./server.js";
export { MAX_WAIT_SECONDS } from "./wake-tools.js";
