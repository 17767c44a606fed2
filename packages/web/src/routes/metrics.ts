import { SECOND, WAKE_STATES } from "@linear-inbox/core";
import { isOpenState, QUEUE_REASONS } from "@linear-inbox/host";
import type { Context } from "hono";
import { Gauge, Registry } from "prom-client";
import type { Site } from "../site.js";

type Sample = [labels: Record<string, string>, value: number];

/** Read from the database at each scrape, so any process gives the figures of all. */
export async function metrics(c: Context, { inbox }: Site): Promise<Response> {
  const [status, wakes] = await Promise.all([inbox.status(), inbox.wakeCounts()]);
  const sources = status.sources.filter(({ enabled }) => enabled);
  const { consumers } = status;

  // Not the global registry, which may be the host's.
  const registry = new Registry();
  function gauge(name: string, help: string, samples: Sample[]): void {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    if (samples.length === 0) return;
    const metric = new Gauge({ name: `linear_inbox_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) metric.set(labels, value);
  }
  const bySource = (value: (source: (typeof sources)[number]) => number): Sample[] =>
    sources.map((source) => [{ source: source.name }, value(source)]);
  const byConsumer = (value: (consumer: (typeof consumers)[number]) => number): Sample[] =>
    consumers.map((consumer) => [{ consumer: consumer.name }, value(consumer)]);
  const byQuota = (field: "limit" | "remaining"): Sample[] =>
    sources.flatMap(({ name, quota }) =>
      (["requests", "complexity"] as const).flatMap((kind): Sample[] =>
        quota?.[kind] ? [[{ source: name, quota: kind }, quota[kind][field]]] : [],
      ),
    );

  gauge("last_seq", "The newest seq given to a record.", [[{}, status.lastSeq]]);
  gauge(
    "source_last_success_timestamp_seconds",
    "When the source was last polled with success; 0 if never.",
    bySource(({ lastSuccessAt }) => (lastSuccessAt ? Date.parse(lastSuccessAt) / SECOND : 0)),
  );
  gauge(
    "source_consecutive_failures",
    "Failed runs in a row.",
    bySource(({ failures }) => failures),
  );
  gauge(
    "source_up",
    "0 if the source is failing or cannot run, or if its polling has stopped.",
    bySource(({ health, polling }) => Number(health !== "failing" && polling !== "stopped")),
  );
  gauge(
    "source_scheduled",
    "1 if some process polls the source on a schedule.",
    bySource(({ polling }) => Number(polling === "scheduled")),
  );
  gauge(
    "source_key_refused",
    "1 if the last run failed because the key was refused.",
    bySource(({ lastError }) => Number(lastError?.code === "auth")),
  );
  gauge(
    "source_quota_remaining",
    "What was left of the hourly quota at the last request.",
    byQuota("remaining"),
  );
  gauge("source_quota_limit", "The hourly quota.", byQuota("limit"));
  gauge(
    "consumer_unread_records",
    "Unread records, counted up to 10,000.",
    byConsumer(({ unread }) => unread),
  );
  gauge(
    "consumer_lag_seconds",
    "The age of the oldest unread record; 0 if there is none.",
    byConsumer(({ oldestUnreadAt }) =>
      oldestUnreadAt ? Math.max(0, inbox.clock.now() - Date.parse(oldestUnreadAt)) / SECOND : 0,
    ),
  );
  gauge(
    "consumer_held_records",
    "Records that the loop guard holds.",
    byConsumer(({ held }) => held),
  );
  gauge(
    "consumer_attached",
    "1 if a receiver is waiting for its records.",
    byConsumer(({ attached }) => Number(attached)),
  );
  gauge(
    "consumer_concurrency",
    "The most wakes that it has at once.",
    byConsumer(({ concurrency }) => concurrency),
  );
  gauge(
    "consumer_running_wakes",
    "Wakes that hold a lane.",
    byConsumer(({ running }) => running.length),
  );
  gauge(
    "consumer_longest_running_seconds",
    "The age of its oldest running wake; 0 if there is none.",
    byConsumer(
      ({ running }) =>
        Math.max(0, ...running.map(({ since }) => inbox.clock.now() - Date.parse(since))) / SECOND,
    ),
  );
  gauge(
    "consumer_queued_lanes",
    "Lanes with work that waits, by reason, counted up to about 1,000.",
    consumers.flatMap(({ name, queued }) =>
      QUEUE_REASONS.map((reason): Sample => [{ consumer: name, reason }, queued.reasons[reason] ?? 0]),
    ),
  );
  gauge(
    "consumer_paused",
    "1 while it is paused, after its command failed.",
    byConsumer(({ pause }) => Number(pause !== undefined)),
  );
  gauge(
    "consumer_next_try_timestamp_seconds",
    "When a paused consumer may next try a wake; 0 if it is not paused.",
    byConsumer(({ pause }) => (pause ? Date.parse(pause.nextTryAt) / SECOND : 0)),
  );
  gauge(
    "wakes",
    "Wakes in the log, by state. Old ones leave it, so this can fall.",
    consumers.flatMap(({ name, uncertain, running }) =>
      WAKE_STATES.map((state): Sample => {
        const stored = wakes.find((row) => row.consumer === name && row.state === state)?.count ?? 0;
        // An open wake whose caller has gone is uncertain, though nobody has written that yet.
        if (isOpenState(state))
          return [{ consumer: name, state }, running.filter((wake) => wake.state === state).length];
        return [{ consumer: name, state }, state === "uncertain" ? uncertain : stored];
      }),
    ),
  );
  return c.body(await registry.metrics(), 200, { "content-type": registry.contentType });
}
