export { type Abandoned, ENDING_MS, endAbandoned } from "./end-processes.js";
export { commandReceiver } from "./exec-receiver.js";
export { keptOutput } from "./kept-output.js";
export { plain } from "./plain-text.js";
export { describeExit, type Exit, NotStarted, runCommand } from "./run-command.js";
export { wakeVariables } from "./wake-variables.js";
