import type { Clock } from "./clock.js";

/** `console` fits, and so do most logging libraries. */
export interface Logger {
  debug(message: string): void;
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** Everything that comes from outside, so that a seed can replay a whole history. */
export interface Runtime {
  clock: Clock;
  /** A number from 0 up to 1. */
  random: () => number;
  /**
   * The default follows the proxy variables, and your own is used as it is. The socket and HTTP wakes do not use it.
   */
  fetch: typeof fetch;
  /** By default, nothing is logged. */
  logger: Logger;
}
