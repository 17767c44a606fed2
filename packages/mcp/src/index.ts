export { serveMcp } from "./server.js";
