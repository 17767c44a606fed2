// Sends recorded requests one after another, and parses the answers.
import { readFileSync } from "node:fs";

const [url, authorization, file] = process.argv.slice(2);
const bodies = JSON.parse(readFileSync(file, "utf8"));
const headers = { authorization, "content-type": "application/json" };
const comments = new Set();
const started = performance.now();
for (const body of bodies) {
  const { data } = await (await fetch(url, { method: "POST", headers, body })).json();
  for (const { comment } of data.notifications?.nodes ?? []) if (comment) comments.add(comment.id);
}
console.log(JSON.stringify({ ms: performance.now() - started, comments: comments.size }));
