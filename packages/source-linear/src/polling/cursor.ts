import { InboxError } from "@linear-inbox/core";
import * as z from "zod";

/** A notification's id and creation time. Every time here is Linear's, in epoch milliseconds. */
export interface Entry {
  id: string;
  createdAt: number;
}

/** A row that Linear would not serve. It is asked for by id, so `since` may move past it. */
export interface Stuck extends Entry {
  /** The runs in which it alone was at fault. */
  strikes: number;
}

/** Without it nothing is audited, and the next poll starts one from that moment. So it is always safe to leave out. */
export interface Audit {
  /** When the last audit was complete. */
  at: number;
  /** Each type, under the time since which every row of it that was handled is in `at` or in the handled ids. */
  covered: readonly { from: number; types: readonly string[] }[];
}

/** Where the reading of watched issues stands. Its times are by the local clock. It is always safe to leave out. */
export interface WatchPlace {
  at: number;
  /** The ids after which the next turn begins. */
  lastWorking?: string | undefined;
  lastBlocked?: string | undefined;
  /** The issues that Linear would not serve. */
  failedAt: Readonly<Record<string, number>>;
}

export interface Cursor {
  /** The user whose notifications these are. */
  viewer: string;
  /** Rows created before this are settled. */
  since: number;
  /** The rows already handled at or after `since`, with their times. */
  at: Readonly<Record<string, number>>;
  /** When Linear last gave a listing. */
  listedAt: number;
  stuck: readonly Stuck[];
  audit?: Audit | undefined;
  watch?: WatchPlace | undefined;
  /** The handled ids before `since`, with their times, for a host that does not keep them. */
  handled?: Readonly<Record<string, number>> | undefined;
}

const VERSION = 1;
const LAST_TIME = Date.UTC(9999, 0);
const time = z.int().min(0).max(LAST_TIME);

const versionSchema = z.object({ v: z.int() });
const cursorSchema = z.object({
  v: z.literal(VERSION),
  viewer: z.string().min(1),
  since: time,
  at: z.record(z.string(), time),
  listedAt: time,
  stuck: z.array(z.object({ id: z.string(), createdAt: time, strikes: z.int().min(0) })).default([]),
  audit: z
    .object({ at: time, covered: z.array(z.object({ from: time, types: z.array(z.string()) })) })
    .optional()
    .catch(undefined),
  watch: z
    .object({
      at: z.number(),
      lastWorking: z.string().optional(),
      lastBlocked: z.string().optional(),
      failedAt: z.record(z.string(), z.number()),
    })
    .optional()
    .catch(undefined),
  handled: z.record(z.string(), time).optional().catch(undefined),
});

/** An ISO time from Linear. Only one that a cursor can hold passes. */
export const linearTimeSchema = z.string().transform(Date.parse).pipe(time);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if it is unreadable. A newer one is refused, since a new baseline would lose its place. */
export function readCursor(text: string): Cursor | undefined {
  const json = parseJson(text);
  const version = versionSchema.safeParse(json).data?.v ?? VERSION;
  if (version > VERSION) {
    const message = `The Linear cursor has version ${version}, and this release reads version ${VERSION}`;
    throw new InboxError("storage", message, { fix: "Upgrade linear-inbox. The cursor was left as it is." });
  }
  return cursorSchema.safeParse(json).data;
}

export function writeCursor({ viewer, since, at, listedAt, stuck, audit, watch, handled }: Cursor): string {
  return JSON.stringify({
    v: VERSION,
    viewer,
    since,
    at,
    listedAt,
    ...(stuck.length > 0 && { stuck }),
    audit,
    watch,
    handled,
  });
}

/** Notes `handled`, and moves `since` unless that would be backward. `at` keeps only what can be listed again. */
export function advance(cursor: Cursor, to: number, handled: readonly Entry[] = []): Cursor {
  const since = Math.max(cursor.since, to);
  const rows = [...entriesOf(cursor), ...handled].filter(({ createdAt }) => createdAt >= since);
  return { ...cursor, since, at: Object.fromEntries(rows.map(({ id, createdAt }) => [id, createdAt])) };
}

export function entriesOf({ at }: Cursor): Entry[] {
  return Object.entries(at).map(([id, createdAt]) => ({ id, createdAt }));
}
