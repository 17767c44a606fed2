import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { linear, openInbox } from "linear-inbox";
import { bodyOf, startLinear } from "../harness/linear.js";
import { figure, interleave, now, pluck, ratio, series, timed } from "../harness/measure.js";

export const title = "stored to woken, with the issue's context";

const LATENCY_MS = 50;

export async function measure({ quick, scope }) {
  const { account, call } = await startLinear(scope, { latencyMs: LATENCY_MS, quota: false });
  const events = new EventEmitter();
  const handler = ({ context }) => void events.emit("woken", { context, at: now() });
  const inbox = await openInbox({
    database: scope.file(),
    sources: [linear(account)],
    consumers: { coder: { wake: { handler, per: "issue", coalesce: 0, maxPerIssue: 0 } } },
  });
  scope.defer(() => inbox.close());
  await inbox.sync();
  inbox.start({ poll: false });

  let poll;
  async function wake() {
    const { id } = await call("comment");
    await call("takeRequests");
    const woken = once(events, "woken");
    let storedAt;
    await inbox.sync({ wake: false, onProgress: () => (storedAt = now()) });
    const [{ context, at }] = await woken;
    assert.ok(context.threads.flat().some((comment) => comment.id === id));
    const [first, ...further] = await call("takeRequests");
    poll = bodyOf(first);
    return { ms: at - storedAt, further: further.length };
  }
  const headers = { authorization: account.apiKey, "content-type": "application/json" };
  const bare = () =>
    timed(async () => (await fetch(account.apiUrl, { method: "POST", headers, body: poll })).json());
  const times = await interleave({ rounds: quick ? 5 : 41, warmUp: 2 }, { wake, bare });

  const woken = series("stored to woken", "ms", pluck(times.wake, "ms"));
  const request = series("one bare poll request", "ms", times.bare);
  return {
    method: `From the commit of a comment to the call of a function that has the issue, which gains a comment each round.
      The simulator answers in ${LATENCY_MS} ms, and the coalescing window is zero.`,
    series: [woken, request],
    figures: [
      figure("requests besides the poll", Math.max(...pluck(times.wake, "further")), "", { atMost: 1 }),
      ratio("stored to woken / one request", woken, request, { atMost: 2.5 }),
    ],
  };
}
