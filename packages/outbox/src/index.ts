export { keepSending, sendDue } from "./send.js";
