import { DAY, type Quota, SECOND } from "@linear-inbox/core";

function count(headers: Headers, name: string): number | undefined {
  const text = headers.get(name) ?? "";
  return /^\d{1,15}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

function time(headers: Headers, name: string): number | undefined {
  const text = headers.get(name) ?? "";
  // `Date.parse` alone would make a date of nearly anything, and read one without a zone as local.
  const parsed = / \d{4} \d\d:\d\d:\d\d GMT$/.test(text) ? Date.parse(text) : Number.NaN;
  return parsed >= 0 ? parsed : undefined;
}

function windowOf(headers: Headers, name: string): Quota["requests"] {
  const limit = count(headers, `x-ratelimit-${name}-limit`);
  const remaining = count(headers, `x-ratelimit-${name}-remaining`);
  return limit === undefined || remaining === undefined ? undefined : { limit, remaining };
}

export function quotaOf(headers: Headers): Quota {
  const requests = windowOf(headers, "requests");
  const complexity = windowOf(headers, "complexity");
  return {
    ...(requests && { requests }),
    ...(complexity && { complexity }),
  };
}

export function costOf(headers: Headers): number | undefined {
  return count(headers, "x-complexity");
}

/** Linear's clock, rounded down to a second. */
export function dateOf(headers: Headers): number | undefined {
  return time(headers, "date");
}

/** The quota's `Reset` headers are not read: it refills steadily, so waiting for them can waste an hour. */
export function retryAfterOf(headers: Headers): number | undefined {
  const seconds = count(headers, "retry-after");
  if (seconds !== undefined) return Math.min(Math.ceil(seconds * SECOND), DAY);
  const [until, now] = [time(headers, "retry-after"), dateOf(headers)];
  return until === undefined || now === undefined ? undefined : Math.min(Math.max(0, until - now), DAY);
}
