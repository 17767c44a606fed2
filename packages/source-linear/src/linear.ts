import type { Source } from "@linear-inbox/core";
import { isAdopted, joinAdopted } from "./adopt/twins.js";
import { createClient } from "./client/index.js";
import { holdsSignedLink } from "./context/signed-link.js";
import { withoutGuests } from "./context/without-guests.js";
import { givenOptions } from "./given-options.js";
import { joinTwins, type LinearData, mergeRecords, typeWarnings } from "./mapping/index.js";
import { mcpServerOf } from "./mcp-server.js";
import { offlineLinear } from "./offline.js";
import { readOptions } from "./options.js";
import type { LinearOptions } from "./options-schema.js";
import { poll } from "./polling/poll.js";
import { WRITES_AT_ONCE } from "./writes/batch.js";
import { prepareReply } from "./writes/reply.js";

let loading: Promise<typeof import("./beyond-polling.js")> | undefined;
const load = () => (loading ??= import("./beyond-polling.js"));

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
    async *assigned(context) {
      yield* (await load()).listAssigned(settings, context);
    },
    merge: mergeRecords,
    credentialId: () => settings.credential.id(),
    holdsSecret: (text) =>
      settings.credential.isIn(text) || holdsSignedLink(text) || (!!webhook && text.includes(webhook.secret)),
    check: async (context) => (await load()).check(settings, context),
    writesAtOnce: WRITES_AT_ONCE,
    reply: (record, text, thread, name) => prepareReply(settings, record, text, thread, name),
    react: async (record, emoji, context, options) =>
      (await load()).react(settings, record, emoji, context, options),
    move: async (record, state, context, options) =>
      (await load()).move(settings, record, state, context, options),
    link: async (record, given, context) => (await load()).link(settings, record, given, context),
    start: async (record, context) => (await load()).start(settings, record, context),
    context: async (request, context) => (await load()).readContext(settings, request, context),
    checkIssue: async (request, context) => (await load()).checkIssue(settings, request, context),
    withoutGuests: (record) => withoutGuests(record, settings.rules),
    markRead: async (record, context) =>
      (await load()).markRead(settings, record.data.notificationIds, context),
    mcpServer: settings.mcp ? mcpServerOf(settings.name) : undefined,
    listen: settings.live ? async (context) => (await load()).listen(settings, context) : undefined,
    webhook: webhook && {
      port: webhook.port,
      host: webhook.host,
      path: webhook.path,
      receive: async (request, context) =>
        (await load()).receiveWebhook(settings, webhook.secret, request, context),
    },
    twins: {
      event: "assigned",
      join: (stored, incoming) =>
        (isAdopted(stored) ? joinAdopted : joinTwins)(stored, incoming, settings.overlapMs),
    },
    ...offlineLinear,
    identify: async (identifier, context) =>
      (await load()).findIssue(createClient(settings, context), identifier),
    explain: async (target, context) => (await load()).explain(settings, target, context),
  };
  givenOptions.set(source, options);
  return source;
}
