export type { LoggedRequest } from "./endpoint.js";
export type {
  Comment,
  Issue,
  Notification,
  Project,
  Team,
  User,
} from "./entities.js";
export type { FaultKind } from "./faults.js";
export type { Live, LiveFault } from "./live.js";
export type { SimulatorOptions } from "./options.js";
export {
  createSimulator,
  type Simulator,
  startSimulator,
} from "./simulator.js";
export type { Delivery, WebhookSender } from "./webhook-sender.js";
