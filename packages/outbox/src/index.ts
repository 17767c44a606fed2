export type { Sender } from "./perform.js";
export { sendReply } from "./reply.js";
export { keepSending, sendDue } from "./send.js";
