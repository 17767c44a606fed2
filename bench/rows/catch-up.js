import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { startBacklog } from "../harness/backlog.js";
import { runProcess, script } from "../harness/children.js";
import { bodyOf } from "../harness/linear.js";
import { figure, interleave, pluck, ratio, series } from "../harness/measure.js";
import { number } from "../harness/report.js";

export const title = "a catch-up, beside @linear/sdk and a bare replay";

export async function measure({ quick, scope }) {
  const count = quick ? 300 : 5000;
  const { account, call, comments, catchUp } = await startBacklog(scope, count);
  // This first one also warms the simulator.
  const recording = scope.file("requests.json");
  writeFileSync(recording, JSON.stringify((await catchUp()).requests.map(bodyOf)));

  async function replay() {
    const { output } = await runProcess([script("replay.js"), account.apiUrl, account.apiKey, recording]);
    assert.equal(output.comments, count);
    return output.ms;
  }

  const sdkUrl = await call("startSdkAdapter");
  const sdkPoller = (mode) => async () => {
    const { output } = await runProcess([script("sdk-poller.js"), sdkUrl, account.apiKey, mode]);
    assert.deepEqual(output.comments, comments);
    return { ms: output.ms, requests: await call("takeSdkRequestCount") };
  };
  const runs = await interleave(
    { rounds: quick ? 1 : 5 },
    { catchUp, replay, sdk: sdkPoller("plain"), cached: sdkPoller("cached") },
  );

  const sdkSeries = (name, samples) =>
    series(`${name}, ${number(samples[0].requests)} requests`, "ms", pluck(samples, "ms"));
  const sdk = sdkSeries("@linear/sdk", runs.sdk);
  const cached = sdkSeries("@linear/sdk with a cache by id", runs.cached);
  const ours = series("linear-inbox, stored durably", "ms", pluck(runs.catchUp, "ms"));
  const replayed = series("the same requests by bare fetch, parsed", "ms", runs.replay);
  const requests = Math.max(...runs.catchUp.map((run) => run.requests.length));
  return {
    method: `${number(count)} comments of 400 characters, 1 s apart on 50 issues, from the simulator on loopback with
      no delay, cut-off or quota. A fresh process each time, timed without its start-up. The SDK poller lists 250
      a page, fetches each notification's related objects together, and stores nothing. A thin adapter serves it
      the simulator's entities, with null for other fields and no GraphQL validation, which favours it.`,
    series: [ours, replayed, sdk, cached],
    figures: [
      figure("requests", requests, "", { atMost: 45 }),
      ratio("@linear/sdk / linear-inbox", sdk, ours),
      ratio("@linear/sdk with a cache / linear-inbox", cached, ours),
      ratio("linear-inbox / replay", ours, replayed, { atMost: 2 }),
    ],
  };
}
