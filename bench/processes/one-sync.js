// One run of the real source into a database, by the library.
import { linear, openInbox } from "linear-inbox";

const [apiUrl, apiKey, database] = process.argv.slice(2);
const inbox = await openInbox({ database, sources: [linear({ apiUrl, apiKey })] });
const started = performance.now();
const { runs } = await inbox.sync();
const ms = performance.now() - started;
await inbox.close();
console.log(JSON.stringify({ ms, run: runs[0] }));
