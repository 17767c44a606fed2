import { createHash } from "node:crypto";
import { isoTime } from "@linear-inbox/core";

/** Postgres refuses an index entry of over 2,704 bytes. */
const MAX_INDEXED_BYTES = 2000;

/** Outside text as an indexed column. The escapes keep different texts apart, and any engine takes them. */
export function textColumn(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  if (Buffer.byteLength(escaped) <= MAX_INDEXED_BYTES) return escaped;
  return `${textColumn(text.slice(0, 100))}…${createHash("sha256").update(escaped).digest("hex")}`;
}

const MAX_LABEL_LENGTH = 200;

/** The same for a name that is only looked up, which may be absent or absurdly long. */
export function labelColumn(text: string): string;
export function labelColumn(text: string | undefined): string | null;
export function labelColumn(text: string | undefined): string | null {
  return text === undefined ? null : textColumn(text.slice(0, MAX_LABEL_LENGTH).toUpperCase());
}

export function fromJson<T>(json: string | null): T | undefined {
  return json === null ? undefined : JSON.parse(json);
}

export function fromTime(epochMs: number | null): string | undefined {
  return epochMs === null ? undefined : isoTime(epochMs);
}

// Both engines limit the parameters of one statement.
const ROWS_PER_STATEMENT = 500;

export function* chunks<T>(items: readonly T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += ROWS_PER_STATEMENT)
    yield items.slice(at, at + ROWS_PER_STATEMENT);
}
