// Works on several issues at once, and on each issue's records in order. A stop in Linear ends that work.
//
//   LINEAR_API_KEY=… node lanes.js
import { setTimeout } from "node:timers/promises";
import { linear, openInbox } from "linear-inbox";

/** Put your agent here. `lane.session` stays the same for an issue, so it can name the agent's conversation. */
async function runAgent(record, { lane, signal }) {
  const turn = `${lane.issue ?? "Linear"}, turn ${lane.turn}`;
  console.log(`${turn}: started (${record.event})`);
  signal.addEventListener("abort", () => console.log(`${turn}: stopped`));
  await setTimeout(Number(process.env.WORK_MS ?? 5000), undefined, { signal });
  console.log(`${turn}: done`);
}

const stopping = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stopping.abort());

const inbox = await openInbox({
  database: "lanes-inbox.db",
  sources: [
    linear({
      apiKey: process.env.LINEAR_API_KEY,
      apiUrl: process.env.LINEAR_API_URL,
      schedule: process.env.POLL_SCHEDULE ?? "adaptive",
    }),
  ],
});

try {
  const agent = await inbox.consumer("agent", { from: "earliest" });
  inbox.start({
    onRun({ outcome, error }) {
      if (outcome === "baseline") console.error("Watching Linear from now on.");
      if (outcome === "failed") console.error(`The poll failed (${error.code}): ${error.message}`);
    },
  });
  await agent.each(runAgent, { per: "issue", concurrency: 3, signal: stopping.signal });
} finally {
  await inbox.close();
}
