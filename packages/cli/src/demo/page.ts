import { type Clock, HOUR, MINUTE, SECOND, sleep, systemClock } from "@linear-inbox/core";
import type { InboxOptions } from "@linear-inbox/host";
import { serveWeb } from "@linear-inbox/web";
import type { Output } from "../output.js";
import { onStage, type Stage } from "./stage.js";
import { workday } from "./workday.js";

/** How much happened in each of the past hours, oldest first. In the hours of `null`, the quota was spent. */
const HISTORY = [1, 2, 1, 0, 0, 0, 1, 2, 4, 3, 5, 2, null, null, 6, 3, 2, 4, 1, 2, 3, 4, 2];
const SCENE_MS = 5 * SECOND;
const SCENES_BETWEEN_FAILURES = 12;

/** `coder` finishes its work, `triage` fails now and then, and `reviewer` takes a wake and stays silent. */
function consumers(): InboxOptions["consumers"] {
  let calls = 0;
  const flaky = (): void => {
    if (calls++ % 8 === 2) throw new Error("the agent lost its connection");
  };
  return {
    coder: { match: { events: ["assigned", "mentioned"] }, wake: { handler() {}, maxPerIssue: 0 } },
    triage: { match: { teams: ["OPS", "SUP"] }, wake: { handler: flaky, maxPerIssue: 0 } },
    reviewer: { match: { teams: ["DES"] }, wake: { mcp: true, coalesce: 0, maxPerIssue: 0 } },
  };
}

async function failOnce({ simulator, inbox }: Stage): Promise<void> {
  simulator.fail("quota-spent", { times: Number.POSITIVE_INFINITY });
  await inbox.sync({ force: true, wake: false });
  simulator.recover();
}

/** The page on a simulated Linear, with a day of history and more arriving until `signal` aborts. */
export function runPageDemo(output: Output, port: number | undefined, signal: AbortSignal): Promise<void> {
  let behindMs = (HISTORY.length + 1) * HOUR;
  const clock: Clock = { ...systemClock, now: () => Date.now() - behindMs };
  const options = { clock, schedule: "3s", consumers: consumers(), shutdownGrace: 0 };

  return onStage(options, async (stage) => {
    const { simulator, inbox } = stage;
    const happen = workday(simulator);
    const reader = await inbox.consumer();
    await inbox.sync();
    for (const [at, amount] of HISTORY.entries()) {
      behindMs = (HISTORY.length - at) * HOUR;
      for (let made = 0; made < (amount ?? 0); made++) {
        happen();
        behindMs -= MINUTE;
      }
      if (amount === null) await failOnce(stage);
      else await inbox.sync({ force: true });
      if (at === HISTORY.length - 2) await reader.read({ ack: true, limit: 1000 });
    }
    behindMs = 0;
    const reviewer = await inbox.consumer("reviewer");
    await reviewer.waitForWake({ timeout: SECOND });

    const { url, close } = await serveWeb(inbox, { port });
    try {
      inbox.start();
      await output.result({ url }, () => [`The page is at ${url}, on a simulated Linear. Ctrl-C stops.`]);
      for (let scene = 1; !signal.aborted; scene++) {
        happen();
        const fails = scene % SCENES_BETWEEN_FAILURES === 0;
        if (fails) await failOnce(stage);
        await sleep(clock, SCENE_MS, signal);
        // A real backoff would leave the page still for minutes.
        if (fails && !signal.aborted) await inbox.sync({ force: true, wake: false });
      }
    } finally {
      await close();
    }
  });
}
