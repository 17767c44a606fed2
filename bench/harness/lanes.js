import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { openInbox } from "linear-inbox";
import { inBatches, makeRecords } from "./records.js";

export const issueOf = (n) => ({ id: `issue-${n}`, identifier: `ENG-${n}` });

/** Dealt out to the issues in turn. */
export function recordsOnIssues(count, issues, make = makeRecords) {
  return make(count).map((record, n) => ({
    ...record,
    scope: { ...record.scope, issue: issueOf(n % issues) },
  }));
}

/** An inbox that has stored these records for one consumer with a lane for each issue, and has woken no one. */
export async function inboxWithLanes(scope, database, records, wake) {
  async function* poll({ cursor }) {
    if (cursor === undefined) yield* inBatches(records);
  }
  const inbox = await openInbox({
    database,
    sources: [{ name: "feed", poll }],
    consumers: { coder: { wake: { per: "issue", maxRecords: 1, coalesce: 0, ...wake } } },
  });
  scope.defer(() => inbox.close());
  await inbox.sync({ wake: false });
  return inbox;
}

/** The handler for both sides. It checks that each record comes once, and an issue's never two at once. */
export function checkedWork(records, { workMs, concurrency }) {
  const busy = new Set();
  const done = [];
  let faults = 0;
  return {
    done,
    async work({ key, scope: { issue } }) {
      if (busy.has(issue.id) || busy.size >= concurrency) faults++;
      busy.add(issue.id);
      // Even with no work it yields, so that an overlap would show.
      await (workMs > 0 ? setTimeout(workMs) : undefined);
      busy.delete(issue.id);
      done.push(key);
    },
    check() {
      assert.equal(faults, 0, "two jobs of one issue, or too many, were at work at once");
      assert.deepEqual(done.toSorted(), records.map(({ key }) => key).sort());
    },
  };
}
