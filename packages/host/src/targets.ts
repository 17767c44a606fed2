import { commandReceiver } from "@linear-inbox/command";
import { commandEnv, type Settings, type WakeSettings } from "@linear-inbox/config";
import type { Receiver } from "@linear-inbox/core";
import { functionReceiver, httpReceiver, type Target } from "@linear-inbox/dispatcher";
import { agentReceiver } from "./agents.js";
import { briefOf } from "./brief.js";
import type { Host } from "./host.js";

function receiverOf({ settings, runtime, redact }: Host, wake: WakeSettings): Receiver | undefined {
  const { handler, http, exec: argv, input, cwd, onLaneEnd } = wake;
  if (wake.agent) return agentReceiver(settings, wake.agent, wake, redact);
  if (handler)
    return {
      ...functionReceiver(handler, wake.onStop),
      onLaneEnd: onLaneEnd && (async (end, signal) => onLaneEnd(end, { signal })),
    };
  if (http) return httpReceiver(http, runtime.clock);
  const env = () => ({ ...commandEnv(settings), LINEAR_INBOX_CONFIG: settings.file, ...wake.env });
  return (
    argv && commandReceiver({ argv, input, cwd, env, redact, log: (text) => runtime.logger.debug(text) })
  );
}

/** Gives a function that makes its result anew only after a reload. */
export function perSettings<T>(host: Host, make: (settings: Settings) => T): () => T {
  let known = { settings: host.settings, value: make(host.settings) };
  return () => {
    if (known.settings !== host.settings) known = { settings: host.settings, value: make(host.settings) };
    return known.value;
  };
}

/** The consumers whose receivers the inbox itself calls. */
export function configuredTargets(host: Host): () => Target[] {
  return perSettings(host, ({ consumers }) =>
    [...consumers].flatMap(([consumer, { wake, incomplete }]) => {
      const receiver = wake && !incomplete && receiverOf(host, wake);
      return receiver
        ? { consumer, rules: wake.rules, receiver, brief: briefOf(host, wake.rules, wake) }
        : [];
    }),
  );
}
