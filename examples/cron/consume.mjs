// Works through what `linear-inbox sync` has stored, and exits.
// Reading takes no lock: if the work can outlast the cron interval, start this under `flock -n`.
import { appendFile } from "node:fs/promises";
import { openInbox } from "linear-inbox";

/** Put your work here. It may be given a record twice, and `record.key` tells. */
async function work({ key, summary, url }) {
  await appendFile("tasks.jsonl", `${JSON.stringify({ key, summary, url })}\n`);
}

const inbox = await openInbox({ config: "config.yaml" });
try {
  const worker = await inbox.consumer("worker");
  for (;;) {
    const { records } = await worker.read();
    if (records.length === 0) break;
    for (const record of records) {
      await work(record);
      // Only now: if the work throws, the next run starts with this record.
      await worker.ack(record.seq);
    }
  }
} finally {
  await inbox.close();
}
