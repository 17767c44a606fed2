import { type Clock, HOUR, MINUTE, SECOND, sleep, systemClock } from "@linear-inbox/core";
import { listen } from "@linear-inbox/host";
import { DEFAULT_PORT, webHandler } from "@linear-inbox/web";
import type { Output } from "../output.js";
import { agents, causeTrouble } from "./agents.js";
import { onStage, type Stage } from "./stage.js";
import { workday } from "./workday.js";

/** How much happened in each of the past hours, oldest first. In the hours of `null`, the quota was spent. */
const HISTORY = [1, 2, 1, 0, 0, 0, 1, 2, 4, 3, 5, 2, null, null, 6, 3, 2, 4, 1, 2, 3, 4, 2];
const OPENING_SCENES = 6;
const SCENE_MS = 5 * SECOND;
const SCENES_BETWEEN_FAILURES = 12;

async function failOnce({ simulator, inbox }: Stage): Promise<void> {
  simulator.fail("quota-spent", { times: Number.POSITIVE_INFINITY });
  await inbox.sync({ force: true, wake: false });
  simulator.recover();
}

/** The page on a simulated Linear, with a day of history and more arriving until `signal` aborts. */
export function runPageDemo(output: Output, port: number | undefined, signal: AbortSignal): Promise<void> {
  let behindMs = (HISTORY.length + 1) * HOUR;
  const clock: Clock = { ...systemClock, now: () => Date.now() - behindMs };
  const options = { clock, schedule: "3s", consumers: agents(clock, () => behindMs === 0), shutdownGrace: 0 };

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
    behindMs = 10 * MINUTE;
    await causeTrouble(stage);
    behindMs = 0;
    // More than the coder can take at once, so that some of it is queued.
    for (let made = 0; made < OPENING_SCENES; made++) happen();
    await inbox.sync({ force: true, wake: false });
    const reviewer = await inbox.consumer("reviewer");
    await reviewer.waitForWake({ timeout: SECOND });

    // All that it shows is made up, so it needs no token.
    const { url, close } = await listen(webHandler(inbox), "127.0.0.1", port ?? DEFAULT_PORT);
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
