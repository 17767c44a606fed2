import { setImmediate } from "node:timers/promises";
import type { SourceContext } from "@linear-inbox/core";
import { type Client, type ClientSettings, createClient } from "../client/index.js";
import { type Call, type Field, type OperationType, sendFields } from "./fields.js";

export const WRITES_AT_ONCE = 25;
/** A write can need two: an issue and its team, or both notifications of a mention. */
const MAX_FIELDS = 2 * WRITES_AT_ONCE;

/** Gathers what writes that run side by side ask for: their look-ups into one request, and then their changes into another. */
export class Batch {
  readonly #client: Client;
  readonly #waiting: Record<OperationType, Call[]> = { query: [], mutation: [] };
  #isSending = false;

  constructor(client: Client) {
    this.#client = client;
  }

  async lookUp<T>(field: Field<T>): Promise<T> {
    return field.schema.parse(await this.#add("query", field));
  }

  /** Undefined if it took effect and its result was lost. */
  async change<T>(field: Field<T>): Promise<T | undefined> {
    return field.schema.optional().parse(await this.#add("mutation", field));
  }

  #add(type: OperationType, field: Field): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting[type].push({ field, resolve, reject });
      if (!this.#isSending) void this.#send();
    });
  }

  async #send(): Promise<void> {
    this.#isSending = true;
    for (;;) {
      // By the next turn of the event loop, each write has asked for what it needs next.
      await setImmediate();
      const type = this.#waiting.query.length > 0 ? "query" : "mutation";
      const calls = this.#waiting[type].splice(0, MAX_FIELDS);
      if (calls.length === 0) break;
      await sendFields(this.#client, type, calls);
    }
    this.#isSending = false;
  }
}

const batches = new WeakMap<SourceContext, { settings: ClientSettings; batch: Batch }>();

/** The same for the writes of one source that are given the same context. */
export function batchOf(settings: ClientSettings, context: SourceContext): Batch {
  const known = batches.get(context);
  if (known?.settings === settings) return known.batch;
  const batch = new Batch(createClient(settings, context));
  batches.set(context, { settings, batch });
  return batch;
}

export const byId = (id: string): Field["args"] => ({ id: ["String!", id] });
