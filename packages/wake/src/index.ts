export { describeExit, runCommand } from "./run-command.js";
