// Faults, each put into the product's source as it is bundled. The simulation must catch every one.
import { parseArgs } from "node:util";
import { simulate } from "./run.js";
import { wholeNumber } from "./soak.js";

export const TEETH = [
  {
    name: "no overlap",
    file: "packages/source-linear/src/polling/batches.ts",
    from: "const { overlapMs, batchSize } = settings;",
    to: "const { batchSize } = settings, overlapMs = 0;",
  },
  {
    name: "no tie-break",
    file: "packages/source-linear/src/polling/listing.ts",
    from: "listed.map(({ createdAt }) => createdAt + 1)",
    to: "listed.map(({ createdAt }) => createdAt)",
  },
  {
    name: "no cursor check",
    file: "packages/runner/src/store-batches.ts",
    from: "moveCursor(tx, run, cursor, batch.cursor)",
    to: 'moveCursor(tx, run, await (await import("@linear-inbox/store")).sourceCursor(tx, source.name), batch.cursor)',
  },
  {
    // Only for a source that is added later, or no history would get anywhere.
    name: "no seeding",
    file: "packages/queue/src/cursors.ts",
    from: "0, 0 from consumers",
    to: "0, 0 from consumers where name not in (select consumer from cursors)",
  },
  {
    name: "rewind on uncertain",
    file: "packages/queue/src/wakes/save.ts",
    from: 'after.state === "unavailable" && before',
    to: "/^un/.test(after.state) && before",
  },
  {
    name: "acknowledge on read",
    file: "packages/host/src/consumer.ts",
    from: "ack === true ? readAndAcknowledge : read",
    to: "readAndAcknowledge",
  },
  {
    name: "silent counts as lost",
    file: "packages/queue/src/holders.ts",
    from: 'if (holder?.life === "dead") return true;',
    to: 'if (holder?.life === "dead" || holder?.silent) return true;',
  },
  {
    name: "one miss is enough",
    file: "packages/queue/src/holders.ts",
    from: "export const MAX_MISSES = 3;",
    to: "export const MAX_MISSES = 1;",
  },
  {
    name: "receipt dropped",
    file: "packages/dispatcher/src/loop.ts",
    from: "client.service.signal.aborted && ++client.triesAtShutdown",
    to: "++client.triesAtShutdown",
  },
  {
    name: "open wakes not counted",
    file: "packages/queue/src/wakes/queue.ts",
    from: "and not exists (select 1 from wakes where wakes.id = lanes.open_wake",
    to: "and 1 = 0 and not exists (select 1 from wakes where wakes.id = lanes.open_wake",
  },
  {
    name: "newer is withdrawn",
    file: "packages/queue/src/stops/withdrawal.ts",
    from: "return gap > 0 ||",
    to: "return gap !== 0 ||",
  },
  {
    name: "stopped is retried",
    file: "packages/queue/src/stops/end-work.ts",
    from: "const covered = rows.filter(covers);",
    to: `const doubtful = (await findWakes(tx, rows.flatMap(({ wake }) => wake ?? []))).filter(({ state }) => state === "uncertain");
      const covered = rows.filter((row) => covers(row) && !doubtful.some(({ id }) => id === row.wake));`,
  },
  {
    name: "lane keeps its place",
    file: "packages/queue/src/wakes/save.ts",
    from: "queue_seq = @last_seq, queue_wake = @n,",
    to: "queue_wake = @n + 0 * @last_seq,",
  },
  {
    name: "stop is not signalled",
    file: "packages/dispatcher/src/call.ts",
    from: 'if (receiver.kind !== "session") abort();',
    to: 'if (receiver.kind !== "session") return;',
  },
  {
    name: "talk wakes",
    file: "packages/queue/src/subscriptions/subscriptions.ts",
    from: "wake?.onlyRequests && !isRequest(record)",
    to: 'wake?.onlyRequests && record.event === "notice"',
  },
  {
    name: "a comment is talk",
    file: "packages/queue/src/feedback/requests.ts",
    from: "&& !aside;",
    to: '&& !aside && event !== "commented";',
  },
  {
    name: "lapses are ignored",
    file: "packages/dispatcher/src/issue-check.ts",
    from: "if (lapsed.length > 0) return",
    to: "if (lapsed.length < 0) return",
  },
  {
    name: "one lapse takes all",
    file: "packages/dispatcher/src/issue-check.ts",
    from: "changes.find((change) => change.key === key)",
    to: "changes.find((change) => change.lapse)",
  },
  {
    name: "edits are ignored",
    file: "packages/dispatcher/src/issue-check.ts",
    from: "if (!edited) return record;",
    to: "if (!edited || true) return record;",
  },
  {
    name: "blockers are ignored",
    file: "packages/dispatcher/src/issue-check.ts",
    from: "mayWait && blockers.length > 0",
    to: "mayWait && blockers.length < 0",
  },
  {
    name: "answer dropped",
    file: "packages/queue/src/feedback/comments.ts",
    from: "text || before.state !== state ?",
    to: "text && false ?",
  },
  {
    name: "nothing is watched",
    file: "packages/queue/src/watching.ts",
    from: "return [...blocked].map(",
    to: "return [...blocked].filter(([, isBlocked]) => isBlocked).map(",
  },
  {
    name: "own act stops",
    file: "packages/source-linear/src/standing/findings.ts",
    from: "entry && !isOwnAct",
    to: "entry && true",
  },
  {
    name: "any record cuts in",
    file: "packages/queue/src/wakes/interruptions.ts",
    from: "lane = @lane and state = 'pending' and seq > @last_seq and is_request = 1",
    to: "@lane != '' and state = 'pending' and seq > @last_seq",
  },
  {
    name: "resumed too soon",
    file: "packages/dispatcher/src/call.ts",
    from: 'this.#cut = "interrupted";',
    to: 'this.#cut = "interrupted"; queueMicrotask(() => this.#finish({ state: "uncertain", error: "" }));',
  },
  {
    name: "resumed unasked",
    file: "packages/queue/src/wakes/next-wake.ts",
    from: "demand.rules.resumes ?? null",
    to: "demand.rules.resumes ?? 2",
  },
];

/** Tells whether each was caught. */
export async function soak(args) {
  const options = { histories: { type: "string", default: "500" }, only: { type: "string", multiple: true } };
  const { values } = parseArgs({ args, options });
  const names = TEETH.map(({ name }) => name);
  const { only = names } = values;
  if (only.some((name) => !names.includes(name))) throw new Error(`--only: give one of ${names.join(", ")}`);
  const histories = wholeNumber("histories", values.histories, 1);
  let allCaught = true;
  for (const patch of TEETH.filter(({ name }) => only.includes(name))) {
    const { seed, breach } = (await simulate({ seed: 1, histories, bail: true, patch })).at(-1);
    // A seed that fails without the fault too shows nothing.
    const caught = breach && !(await simulate({ seed, histories: 1 }))[0].breach;
    const miss = breach ? `seed ${seed} fails without it too` : `none of ${histories} histories fails`;
    const verdict = caught ? `seed ${seed}, "${breach.invariant}": ${breach.detail}` : `NOT CAUGHT: ${miss}`;
    console.log(`${patch.name.padEnd(24)}${verdict}`);
    allCaught &&= Boolean(caught);
  }
  return allCaught;
}
