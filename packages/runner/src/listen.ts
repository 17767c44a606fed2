import { type LiveState, messageOf, repeat, type Source } from "@linear-inbox/core";
import { LIVE_HEARTBEAT_MS, saveLiveState } from "@linear-inbox/store";
import pLimit from "p-limit";
import type { Runner } from "./admit.js";

/** Holds the source's push connection, if it has one, and keeps its state where `status` finds it. */
export async function keepListening(
  { store, runtime }: Runner,
  source: Source,
  requestPoll: () => void,
  signal: AbortSignal,
): Promise<void> {
  if (!source.listen) return;
  const { logger } = runtime;
  let last: LiveState | undefined;
  const inTurn = pLimit(1);
  const save = (): Promise<void> =>
    inTurn(() => last && store.write(async (tx) => last && saveLiveState(tx, source.name, last))).catch(
      (error) => logger.debug(messageOf(error)),
    );

  function onState(live: LiveState): void {
    if (live.state === last?.state && live.detail === last.detail) return;
    const line = `${source.name}: the live socket is ${live.state}${live.detail ? ` (${live.detail})` : ""}`;
    logger[live.state === "connected" ? "info" : "warn"](live.fix ? `${line}. ${live.fix}` : line);
    last = live;
    void save();
  }

  const stopHeartbeat = repeat(runtime.clock, LIVE_HEARTBEAT_MS, async () =>
    last?.state === "connected" ? save() : undefined,
  );
  try {
    await source.listen({ ...runtime, signal, onQuota() {}, prompt: requestPoll, onState });
  } catch (error) {
    onState({ state: "disconnected", detail: messageOf(error) });
  }
  await stopHeartbeat();
  if (last?.state === "connected") last = { state: "disconnected", detail: "its process stopped" };
  await save();
}
