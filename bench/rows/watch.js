import assert from "node:assert/strict";
import { linear, openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { figure } from "../harness/measure.js";
import { until } from "../harness/until.js";

export const title = "an idle poll, with lanes at work or blocked";

const POLL_MS = 8000;
const untilStopped = (_, { signal }) => new Promise((resolve) => signal.addEventListener("abort", resolve));

/** The requests, points and answer size of a poll that finds nothing. Without `lanes`, the inbox has no agent. */
async function idlePoll(scope, lanes, areBlocked) {
  const simulator = createSimulator({ quota: false });
  let bytes = 0;
  async function fetch(...args) {
    const response = await simulator.fetch(...args);
    bytes += (await response.clone().arrayBuffer()).byteLength;
    return response;
  }
  const real = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url });
  let watched = 0;
  function poll(context) {
    watched = context.watched.length;
    // The source sizes its reading by the pause before the poll, which passes on the simulator's clock.
    return real.poll({ ...context, fetch, clock: { ...context.clock, now: simulator.now } });
  }
  const wake = { handler: untilStopped, per: "issue", coalesce: 0, concurrency: 200, blocked: "wait" };
  const inbox = await openInbox({
    database: scope.file(),
    fetch: simulator.fetch,
    sources: [{ ...real, poll }],
    consumers: lanes === undefined ? {} : { coder: { wake } },
    shutdownGrace: 0,
  });
  scope.defer(() => inbox.close());
  async function sync() {
    simulator.advance(POLL_MS);
    await inbox.sync({ wake: false });
  }
  await sync();
  const blocker = simulator.addIssue();
  for (let n = 0; n < lanes; n++) {
    const { issue } = simulator.assign({ issue: simulator.addIssue() });
    if (areBlocked) simulator.addBlocker(issue, blocker);
  }
  await sync();
  inbox.start({ poll: false });
  const checks = () => simulator.requests.filter(({ operationName }) => operationName === "IssueContext");
  await until("every lane to be at work or blocked", () => checks().length >= (lanes ?? 0));
  await sync();
  await sync();
  simulator.requests.length = 0;
  bytes = 0;
  await sync();
  assert.equal(watched, lanes ?? 0);
  const points = simulator.requests.reduce((sum, { complexity }) => sum + complexity, 0);
  const cost = { requests: simulator.requests.length, points, bytes };
  await inbox.close();
  return cost;
}

export async function measure({ quick, scope }) {
  const many = quick ? 20 : 200;
  const reader = await idlePoll(scope);
  const figures = [figure("points with no agent", reader.points, "")];
  for (const [lanes, areBlocked] of [[0], [3], [many], [many, true]]) {
    const { requests, points, bytes } = await idlePoll(scope, lanes, areBlocked);
    const name = `${lanes} lanes ${areBlocked ? "blocked" : "at work"}`;
    figures.push(
      figure(`requests, ${name}`, requests, "", { atMost: 1 }),
      figure(`points, ${name}`, points, "", lanes === 0 ? { atMost: reader.points } : undefined),
      figure(`answer, ${name}`, bytes / 1000, "KB"),
    );
  }
  return {
    method: `A real inbox on an in-process simulator, with a function that never ends. The poll comes ${POLL_MS / 1000} s after
      the last one, and nothing has changed. Points are the simulator's, by Linear's formula.`,
    series: [],
    figures,
  };
}
