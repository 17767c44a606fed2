import type { Settings } from "@linear-inbox/config";
import { commandEnv, type WakeOptions, type WakeSettings, wakeRules } from "@linear-inbox/config";
import type { InboxRecord } from "@linear-inbox/core";
import {
  commandReceiver,
  compileMatch,
  functionReceiver,
  httpReceiver,
  ownerOf,
  type Policy,
  type Receiver,
  routedConsumers,
  type Target,
  type WakingPolicy,
} from "@linear-inbox/wake";
import type { Host } from "../host.js";

const MAX_WAKE_LENGTH = 20_000_000;

function compile(settings: Settings, consumer: string): Policy {
  const { routes, sources } = settings;
  const { match = {}, markRead = false, wake = undefined } = settings.consumers.get(consumer) ?? {};
  const mismatch = compileMatch(match);
  const isRouted = routedConsumers(routes).includes(consumer);
  const misrouted = (record: InboxRecord): string | undefined => {
    const owner = routes && isRouted ? ownerOf(record, routes) : consumer;
    return owner === consumer ? undefined : `routes: it belongs to ${owner}`;
  };
  // A source that does not run here may well be able to mark.
  const unable = sources.filter((source) => !source.markRead).map(({ name }) => name);
  return {
    consumer,
    passOver: (record) => misrouted(record) ?? mismatch(record),
    marksRead: ({ event, source }) => markRead && event !== "notice" && !unable.includes(source),
    wake: wake && { ...wake.rules, maxLength: MAX_WAKE_LENGTH },
  };
}

/** Undefined for a plain reader of everything, which needs no more than its cursors. */
export function policyOf(settings: Settings, consumer: string): Policy | undefined {
  const { wake, markRead, match = {} } = settings.consumers.get(consumer) ?? {};
  const matches = Object.values(match).some((list) => list?.length);
  const isSpecial = wake || markRead || matches || routedConsumers(settings.routes).includes(consumer);
  return isSpecial ? compile(settings, consumer) : undefined;
}

export function allPolicies(settings: Settings): Policy[] {
  const names = new Set([...settings.consumers.keys(), ...routedConsumers(settings.routes)]);
  return [...names].flatMap((name) => policyOf(settings, name) ?? []);
}

/** The consumer's own rules, or the default ones, with `overrides` on top. */
export function wakingPolicy(
  settings: Settings,
  consumer: string,
  overrides: WakeOptions = {},
): WakingPolicy {
  return {
    ...compile(settings, consumer),
    wake: { ...wakeRules(settings, consumer, overrides), maxLength: MAX_WAKE_LENGTH },
  };
}

function receiverOf({ settings, runtime, redact }: Host, wake: WakeSettings): Receiver | undefined {
  if (wake.handler) return functionReceiver(wake.handler);
  if (wake.http) return httpReceiver(wake.http, runtime.clock);
  if (!wake.exec) return undefined;
  const { exec: argv, input, cwd } = wake;
  const log = (text: string): void => runtime.logger.debug(text);
  return (payload, signal) => {
    const env = { ...commandEnv(settings), LINEAR_INBOX_CONFIG: settings.file, ...wake.env };
    return commandReceiver({ argv, input, cwd, env, log, redact })(payload, signal);
  };
}

/** The consumer with the receiver that the inbox itself calls, if it has one. */
export function targetOf(host: Host, consumer: string): Target | undefined {
  const { settings } = host;
  const options = settings.consumers.get(consumer)?.wake;
  const receiver = options && receiverOf(host, options);
  return receiver && { receiver, policy: wakingPolicy(settings, consumer) };
}
