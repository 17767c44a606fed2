export type { Agent } from "./agent.js";
export { startProblem } from "./start-problem.js";
export { wakeAgent } from "./wake-agent.js";
