// A poller on @linear/sdk that gathers the fields of a record. Each related object is a request of its own.
import assert from "node:assert/strict";
import { LinearClient } from "@linear/sdk";

const [apiUrl, apiKey, mode] = process.argv.slice(2);
// Without `apiUrl` the SDK would go to Linear itself.
assert.equal(new URL(apiUrl).hostname, "127.0.0.1");
const client = new LinearClient({ apiKey, apiUrl });

const cache = new Map();
function related(id, load) {
  if (mode !== "cached") return load();
  if (!cache.has(id)) cache.set(id, load());
  return cache.get(id);
}

async function issueOf(notification) {
  const issue = await notification.issue;
  const [state, assignee, project] = await Promise.all([issue.state, issue.assignee, issue.project]);
  const { id, identifier, title, url, priority, priorityLabel, description } = issue;
  return {
    ...{ id, identifier, title, url, priority, priorityLabel, description },
    state: { name: state.name, type: state.type },
    assignee: assignee && { id: assignee.id, name: assignee.name },
    project: project && { id: project.id, name: project.name, url: project.url },
  };
}

async function gather(notification) {
  const [actor, team, issue, comment, parent] = await Promise.all([
    related(notification.actorId, () => notification.actor),
    related(notification.teamId, () => notification.team),
    related(notification.issueId, () => issueOf(notification)),
    notification.comment,
    notification.parentComment,
  ]);
  return {
    id: notification.id,
    type: notification.type,
    createdAt: notification.createdAt,
    actor: { id: actor.id, name: actor.name, handle: actor.displayName, email: actor.email, app: actor.app },
    team: { id: team.id, key: team.key, name: team.name },
    issue,
    comment: { id: comment.id, url: comment.url, body: comment.body },
    parent: parent && { id: parent.id, url: parent.url, body: parent.body },
  };
}

const started = performance.now();
const notifications = await client.notifications({ first: 250, includeArchived: true });
while (notifications.pageInfo.hasNextPage) await notifications.fetchNext();
const records = [];
for (const notification of notifications.nodes.toReversed()) records.push(await gather(notification));
const ms = performance.now() - started;

for (const { actor, team, issue, comment } of records) {
  assert.ok(
    actor.name && team.key && issue.title && issue.state.name && issue.assignee.name && issue.project.name,
  );
  assert.equal(comment.body.length, 400);
}
console.log(JSON.stringify({ ms, comments: records.map(({ comment }) => comment.id) }));
