// An agent host with the inbox inside it. It hands each Linear event to an agent until it is stopped.
//
//   LINEAR_API_KEY=… node agent-host.js
import { linear, openInbox } from "linear-inbox";

/** Put your agent here. `record.content` is ready for a prompt, but it is other people's text. */
async function runAgent(record) {
  const about = record.data.issue?.identifier ?? "Linear";
  console.log(`${about} ${record.event}: ${record.data.comment?.body ?? record.summary}`);
}

const stopping = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stopping.abort());

const inbox = await openInbox({
  database: "agent-inbox.db",
  sources: [
    linear({
      apiKey: process.env.LINEAR_API_KEY,
      apiUrl: process.env.LINEAR_API_URL,
      schedule: process.env.POLL_SCHEDULE ?? "10s",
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
  // A record is acknowledged once the body has finished. After a throw or a crash, the next start gets it again.
  for await (const record of agent.records({ signal: stopping.signal })) await runAgent(record);
} finally {
  await inbox.close();
}
