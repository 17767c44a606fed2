import type { Entry } from "./ledger.js";
import { type ConsumerPlan, isFor, type Plan } from "./plan.js";

/** The plans that the database has gone by, each that of the process which opened or reloaded last. */
export class SettingsInForce {
  readonly #plans: Plan[];

  constructor(first: Plan) {
    this.#plans = [structuredClone(first)];
  }

  get version(): number {
    return this.#plans.length - 1;
  }

  apply(plan: Plan): void {
    this.#plans.push(plan);
  }

  /** From one version to another, both included. */
  plans(from = this.version, to = this.version): Plan[] {
    return this.#plans.slice(from, to + 1);
  }

  /** The consumer as each of those plans has it. */
  of(name: string, from: number, to = this.version): ConsumerPlan[] {
    return this.plans(from, to).flatMap(({ consumers }) => consumers.filter((one) => one.name === name));
  }

  hasSameRoutes(from: number): boolean {
    return new Set(this.plans(from).map(({ leadsBilling }) => leadsBilling)).size === 1;
  }

  /** Whether the routes and the consumer's match have stayed as they were. */
  hasSameShare(name: string, from: number): boolean {
    const matches = new Set(this.of(name, from).map(({ events }) => events.join()));
    return matches.size === 1 && this.hasSameRoutes(from);
  }

  /** Whether the record has matched under all the settings since it was stored, following or not. */
  isKeptFor(name: string, { record, version }: Entry): boolean {
    const { routed = false } = this.#plans[0] ?? {};
    return this.of(name, version).every((consumer) => isFor({ routed }, consumer, record));
  }

  /**
   * Whether the record must reach the consumer: it has matched ever since it was stored. One that came
   * while following was off is judged by the settings under which following began again.
   */
  owes(name: string, { record, version }: Entry): boolean {
    const { routed = false } = this.#plans[0] ?? {};
    const since = this.of(name, version);
    const resumed = record.route ? 0 : since.findIndex(({ following }) => following);
    return since.slice(resumed).every((consumer) => isFor({ routed }, consumer, record));
  }
}
