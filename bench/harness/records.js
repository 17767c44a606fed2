import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { linear, openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { scoped } from "./scope.js";
import { addBacklog } from "./workload.js";

export const BATCH = 50;
const SAMPLES = 250;

/** What the real source yields in a catch-up: the models for every store row's records and cursors. */
export const sample = await scoped(async (scope) => {
  const simulator = createSimulator({ cutOffBytes: false, quota: false });
  const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url });
  const batches = [];
  async function* poll(context) {
    for await (const batch of source.poll(context)) {
      if (batch.records.length > 0) batches.push(batch);
      yield batch;
    }
  }
  const sources = [{ name: source.name, poll }];
  const inbox = await openInbox({ database: scope.file(), sources, fetch: simulator.fetch });
  scope.defer(() => inbox.close());
  addBacklog(simulator, SAMPLES);
  await inbox.sync({ since: "1h" });
  const records = batches.flatMap((batch) => batch.records);
  assert.equal(records.length, SAMPLES);
  return { source, records, cursors: batches.map(({ cursor }) => cursor) };
});

export const RECORD_BYTES = JSON.stringify(sample.records[0]).length;

/** Their keys are random, as Linear's ids are, so the index by key fills as it does in use. */
export function makeRecords(count) {
  return Array.from({ length: count }, (_, n) => ({
    ...sample.records[n % SAMPLES],
    key: `comment:${randomUUID()}`,
  }));
}

/** A million whole records would take over 4 GB. Less to parse also hides less of the search's cost. */
export const slimRecords = (count) =>
  makeRecords(count).map((record) => ({ ...record, content: "", data: {} }));

export function inBatches(records) {
  return Array.from({ length: Math.ceil(records.length / BATCH) }, (_, n) => ({
    records: records.slice(n * BATCH, (n + 1) * BATCH),
    cursor: sample.cursors[n % sample.cursors.length],
  }));
}

/** An inbox whose next `sync` stores these records, under the Linear source's rules. */
export async function inboxFedWith(scope, database, records) {
  const batches = inBatches(records);
  const { name, rules, merge, twins } = sample.source;
  async function* poll() {
    yield* batches;
  }
  const inbox = await openInbox({ database, sources: [{ name, rules, merge, twins, poll }] });
  scope.defer(() => inbox.close());
  return inbox;
}

export const keysOf = (records) => records.map(({ key }) => key);
