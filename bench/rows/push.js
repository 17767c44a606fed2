import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { linear, openInbox } from "linear-inbox";
import { bodyOf, startLinear } from "../harness/linear.js";
import { interleave, now, ratio, series, timed } from "../harness/measure.js";
import { until } from "../harness/until.js";

export const title = "notification to stored, by socket and by webhook";

const LATENCY_MS = 50;
const SECRET = "the benchmark's signing secret";

/** A running inbox that only a push makes poll, with a simulator of its own. */
async function startPushed(scope, options) {
  const { account, call } = await startLinear(scope, { latencyMs: LATENCY_MS });
  let webhook;
  function info(line) {
    const url = /webhook at (\S+)/.exec(line)?.[1];
    if (url) webhook = { url, secret: SECRET };
  }
  const inbox = await openInbox({
    database: scope.file(),
    sources: [linear({ ...account, schedule: "1h", ...options })],
    logger: { debug() {}, info, warn: console.error, error: console.error },
  });
  scope.defer(() => inbox.close());
  await inbox.sync();
  let storedAt;
  // Progress is told straight after each commit.
  inbox.start({
    onProgress({ stored }) {
      if (stored > 0) storedAt = now();
    },
  });
  await until("the push channel", () => webhook ?? call("subscriptions"));
  await setTimeout(4 * LATENCY_MS);

  let poll;
  return {
    async notify() {
      storedAt = undefined;
      const { id, at } = await call("comment", webhook);
      await until("the record", () => storedAt);
      const [newest] = await inbox.history({ limit: 1 });
      assert.equal(newest.key, `comment:${id}`);
      poll = bodyOf((await call("takeRequests")).at(-1));
      return storedAt - at;
    },
    /** The request that found the last comment, once more. */
    barePoll: () =>
      timed(async () => {
        const headers = { authorization: account.apiKey, "content-type": "application/json" };
        const { data } = await (await fetch(account.apiUrl, { method: "POST", headers, body: poll })).json();
        assert.equal(data.notifications.nodes.length, 1);
      }),
  };
}

export async function measure({ quick, scope }) {
  const bySocket = await startPushed(scope, { live: true });
  const byWebhook = await startPushed(scope, { webhook: { secret: SECRET, port: 0 } });
  const times = await interleave(
    { rounds: quick ? 5 : 41, warmUp: 2 },
    { live: bySocket.notify, webhook: byWebhook.notify, bare: bySocket.barePoll },
  );
  const live = series("live: the subscription socket", "ms", times.live);
  const webhook = series("webhook", "ms", times.webhook);
  const bare = series("one bare poll request", "ms", times.bare);
  return {
    method: `From a comment's creation in the simulator's process to the commit of its record. The push comes over
      loopback and prompts a poll, which the simulator answers in ${LATENCY_MS} ms.`,
    series: [live, webhook, bare],
    figures: [
      ratio("live / bare poll", live, bare, { atMost: 2 }),
      ratio("webhook / bare poll", webhook, bare, { atMost: 2 }),
    ],
  };
}
