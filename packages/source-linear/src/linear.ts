import type { Source } from "@linear-inbox/core";
import { listAssigned } from "./adopt/assigned.js";
import { isAdopted, joinAdopted } from "./adopt/twins.js";
import { check } from "./check.js";
import { createClient } from "./client/index.js";
import { holdsSignedLink, readContext } from "./context/read-context.js";
import { withoutGuests } from "./context/without-guests.js";
import { givenOptions } from "./given-options.js";
import { listen } from "./live/listen.js";
import { joinTwins, type LinearData, mergeRecords, typeWarnings } from "./mapping/index.js";
import { mcpServerOf } from "./mcp-server.js";
import { offlineLinear } from "./offline.js";
import { readOptions } from "./options.js";
import type { LinearOptions } from "./options-schema.js";
import { poll } from "./polling/poll.js";
import { checkIssue } from "./standing/check-issue.js";
import { explain } from "./trace/explain.js";
import { findIssue } from "./trace/search.js";
import { createWebhook } from "./webhook/receive.js";
import { WRITES_AT_ONCE } from "./writes/batch.js";
import { link } from "./writes/link.js";
import { markRead } from "./writes/mark-read.js";
import { move, start } from "./writes/move.js";
import { react } from "./writes/react.js";
import { prepareReply } from "./writes/reply.js";

/**
 * One user's Linear notifications as a source. Bad options throw at once; the key is first tried by a poll.
 *
 * @example
 * const source = linear({ apiKey: process.env.LINEAR_API_KEY, schedule: "10s" });
 */
export function linear(options: LinearOptions): Source<LinearData> {
  const settings = readOptions(options);
  const { webhook } = settings;
  const unlogged = typeWarnings(settings.types);
  const source: Source<LinearData> = {
    name: settings.name,
    schedule: settings.schedule,
    quotaShare: settings.quotaShare,
    rules: settings.rules,
    condense: settings.condense,
    poll(context) {
      for (const { message, fix } of unlogged.splice(0)) context.logger.warn(`${message}. ${fix}`);
      return poll(settings, context);
    },
    assigned: (context) => listAssigned(settings, context),
    merge: mergeRecords,
    credentialId: () => settings.credential.id(),
    holdsSecret: (text) =>
      settings.credential.isIn(text) || holdsSignedLink(text) || (!!webhook && text.includes(webhook.secret)),
    check: (context) => check(settings, context),
    writesAtOnce: WRITES_AT_ONCE,
    reply: (record, text, thread, name) => prepareReply(settings, record, text, thread, name),
    react: (record, emoji, context, options) => react(settings, record, emoji, context, options),
    move: (record, state, context, options) => move(settings, record, state, context, options),
    link: (record, given, context) => link(settings, record, given, context),
    start: (record, context) => start(settings, record, context),
    context: (request, context) => readContext(settings, request, context),
    checkIssue: (request, context) => checkIssue(settings, request, context),
    withoutGuests: (record) => withoutGuests(record, settings.rules),
    markRead: (record, context) => markRead(settings, record.data.notificationIds, context),
    mcpServer: settings.mcp ? mcpServerOf(settings.name) : undefined,
    listen: settings.live ? (context) => listen(settings, context) : undefined,
    webhook: webhook && createWebhook(settings, webhook),
    twins: {
      event: "assigned",
      join: (stored, incoming) =>
        (isAdopted(stored) ? joinAdopted : joinTwins)(stored, incoming, settings.overlapMs),
    },
    ...offlineLinear,
    identify: (identifier, context) => findIssue(createClient(settings, context), identifier),
    explain: (target, context) => explain(settings, target, context),
  };
  givenOptions.set(source, options);
  return source;
}
