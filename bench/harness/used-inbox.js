import assert from "node:assert/strict";
import { openInbox } from "linear-inbox";
import { slimRecords } from "./records.js";

const STEP = 1000;

/** `lead` never attaches, and the default refuses its project, so its records can neither go out nor move. */
export const routing = (wake) => ({
  consumers: { coder: { match: { projects: ["Search"] }, wake }, lead: { wake: { mcp: true } } },
  routes: { default: "coder", projects: { Billing: "lead" } },
});

function* batches(count, name) {
  for (let done = 0; done < count; done += STEP) {
    const records = slimRecords(Math.min(STEP, count - done));
    yield records.map((record) => ({ ...record, scope: { ...record.scope, project: { id: name, name } } }));
  }
}

/** Makes an inbox in which `coder` has consumed so many records in wakes, and so many more wait for `lead`. */
export async function makeUsedInbox(database, { consumed, refused = 0 }) {
  async function* poll() {
    for (const records of batches(consumed, "Search")) yield { records, cursor: records[0].key };
    for (const records of batches(refused, "Billing")) yield { records, cursor: records[0].key };
  }
  let woken = 0;
  function handler({ records }) {
    woken += records.length;
  }
  const inbox = await openInbox({
    database,
    sources: [{ name: "feed", poll }],
    ...routing({ handler, maxRecords: STEP, maxPerIssue: 0 }),
  });
  try {
    const { runs } = await inbox.sync();
    assert.equal(runs[0].stored, consumed + refused, runs[0].error?.message);
    assert.equal(woken, consumed);
    await (await inbox.consumer()).seek(consumed + refused);
  } finally {
    await inbox.close();
  }
}
