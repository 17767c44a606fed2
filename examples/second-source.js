// A second source beside Linear: each line added to a log file becomes a record in the same inbox.
//
//   LINEAR_API_KEY=… node second-source.js alerts.log
import { readFile } from "node:fs/promises";
import { linear, openInbox } from "linear-inbox";

/** For a file that only grows. The cursor is the number of lines that are stored. */
function logFile(path) {
  return {
    name: "alerts",
    async *poll({ cursor = "0", clock, signal }) {
      // What follows the last line break may still be half written.
      const lines = (await readFile(path, { encoding: "utf8", signal })).split("\n").slice(0, -1);
      for (let done = Number(cursor); done < lines.length; done += 50) {
        const records = lines.slice(done, done + 50).map((line, offset) => ({
          key: `line:${done + offset + 1}`,
          event: "other",
          summary: line.slice(0, 100),
          content: line,
          createdAt: new Date(clock.now()).toISOString(),
          actor: { id: "monitor", name: "Monitor", kind: "system" },
          data: { path },
        }));
        yield { records, cursor: String(done + records.length) };
      }
    },
  };
}

const inbox = await openInbox({
  database: "two-sources.db",
  sources: [
    linear({ apiKey: process.env.LINEAR_API_KEY, apiUrl: process.env.LINEAR_API_URL }),
    logFile(process.argv[2] ?? "alerts.log"),
  ],
});

try {
  const { runs } = await inbox.sync();
  for (const { source, error } of runs.filter((run) => run.error)) {
    console.error(`${source} failed: ${error.message}`);
    process.exitCode = 1;
  }
  const reader = await inbox.consumer();
  const print = ({ records }) => {
    for (const { source, summary } of records) console.log(`${source}: ${summary}`);
  };
  await reader.read({ limit: 1000, ack: print });
} finally {
  await inbox.close();
}
