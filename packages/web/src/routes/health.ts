import { SECOND, toFault, withDeadline } from "@linear-inbox/core";
import { type ConsumerStatus, type SourceStatus, STALLED_AFTER_MS } from "@linear-inbox/host";
import type { Context } from "hono";
import type { Site } from "../site.js";
import { isAdmitted } from "../token.js";

const DEADLINE_MS = 5 * SECOND;

function verdictOf(sources: SourceStatus[]): "ok" | "failing" | "not-polling" {
  if (sources.some(({ polling }) => polling === "stopped")) return "not-polling";
  return sources.some(({ health }) => health === "failing") ? "failing" : "ok";
}

function summaryOf({
  name,
  health,
  polling,
  lastSuccessAt,
  nextRunAt,
  problem,
  lastError,
}: SourceStatus): object {
  return { name, health, polling, lastSuccessAt, nextRunAt, error: (lastError ?? problem)?.code };
}

/** Why a consumer's requests are stuck. A restart would not help, so this does not fail the probe. */
function stallsOf(consumer: ConsumerStatus, now: number): string[] {
  const { waiting, oldestUnreadAt, pause, unavailable, following, receiver, attached, held } = consumer;
  const isLate = waiting > 0 && Date.parse(oldestUnreadAt ?? "") <= now - STALLED_AFTER_MS;
  const reasons = {
    paused: pause,
    unavailable: isLate && unavailable && !pause,
    "following-off": isLate && !following,
    "no-receiver": isLate && receiver === "mcp" && !attached,
    held: held > 0,
  };
  return Object.entries(reasons).flatMap(([reason, applies]) => (applies ? reason : []));
}

/** A probe needs no token. Without one it learns the status and no names. */
export async function health(c: Context, site: Site): Promise<Response> {
  const detailed = site.madeToken !== undefined || isAdmitted(c, site);
  const expired = (): Error => new Error("the database did not answer");
  try {
    const status = await withDeadline(
      { clock: site.inbox.clock, ms: DEADLINE_MS, expired },
      site.inbox.status,
    );
    if (status.readOnly)
      return c.json({ status: "read-only", ...(detailed && { error: status.problem }) }, 503);
    const sources = status.sources.filter(({ enabled }) => enabled);
    const verdict = verdictOf(sources);
    const stalled = status.consumers.flatMap((consumer) =>
      stallsOf(consumer, site.inbox.clock.now()).map((reason) => ({
        ...(detailed && { consumer: consumer.name }),
        reason,
      })),
    );
    const body = {
      status: verdict,
      ...(stalled.length > 0 && { stalled }),
      ...(detailed && { sources: sources.map(summaryOf) }),
    };
    return c.json(body, verdict === "ok" ? 200 : 503);
  } catch (error) {
    return c.json({ status: "no-database", ...(detailed && { error: toFault(error, "storage") }) }, 503);
  }
}
