export { commandReceiver } from "./exec-receiver.js";
export { plain } from "./plain-text.js";
export { describeExit, type Exit, NotStarted, runCommand } from "./run-command.js";
