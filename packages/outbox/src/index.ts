export { sendReply } from "./reply.js";
export { keepSending, sendDue } from "./send.js";
export type { Sender } from "./sender.js";
