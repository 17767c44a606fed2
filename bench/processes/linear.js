// The simulator, in a process of its own.
import assert from "node:assert/strict";
import { startSimulator } from "linear-inbox/testing";
import { now } from "../harness/measure.js";
import { startSdkAdapter } from "../harness/sdk-adapter.js";
import { serve } from "../harness/serve.js";
import { addBacklog, commentText } from "../harness/workload.js";

let simulator;
let adapter;
const owners = new Map();

const comment = (to) => simulator.comment({ to, body: commentText(simulator.comments.length) }).comment;

serve({
  async start(options) {
    simulator = await startSimulator(options);
    return { apiUrl: simulator.url, apiKey: simulator.apiKey };
  },
  /** The requests since the last call. */
  takeRequests: () => simulator.requests.splice(0),
  subscriptions: () => simulator.live.subscriptions,

  /** Time passes, with a comment each second. */
  backlog(count) {
    simulator.advance((count + 1) * 1000);
    return addBacklog(simulator, count);
  },

  /** One comment now, and its delivery if there is a webhook. */
  async comment(webhook) {
    const at = now();
    const made = comment();
    if (webhook) {
      const response = await fetch(webhook.url, simulator.webhook(webhook.secret).comment(made));
      assert.equal(response.status, 200, await response.text());
    }
    return { id: made.id, at };
  },

  /** Assigns that many new issues, and gives their identifiers. */
  assign: (count) =>
    Array.from({ length: count }, () => simulator.assign({ issue: simulator.addIssue() }).issue.identifier),
  answers: () => simulator.comments.filter(({ user }) => user?.id === simulator.viewer.id).length,

  addAccounts: (count) =>
    Array.from({ length: count }, () => {
      const user = simulator.addUser();
      const key = simulator.addKey(user);
      owners.set(key, user);
      return key;
    }),
  commentForEach: (keys) => keys.map((key) => comment(owners.get(key)).id),

  async startSdkAdapter() {
    adapter = await startSdkAdapter(simulator);
    return adapter.url;
  },
  takeSdkRequestCount: () => adapter.takeCount(),
});
